// A hue for each entity, as unlike as can be to those of the entities that stand near it in the text.

const HUES = [250, 25, 160, 295, 70, 205, 340, 115]; // more than eight could not be told apart
const NEIGHBOURS = 6; // mentions on either side

function likeness(hue, other) {
  const degrees = Math.min(Math.abs(hue - other), 360 - Math.abs(hue - other));
  return 1 / (1 + (degrees / 30) ** 2);
}

/** The largest entities choose first. One that has a hue keeps it. */
function colourEntities(entities, mentions) {
  const placeOf = new Map(mentions.map((mention, place) => [mention, place]));
  const uses = new Map(HUES.map(hue => [hue, 0]));
  for (const entity of entities.toSorted(byFrequency)) {
    entity.hue ??= leastAlike(entity);
    uses.set(entity.hue, uses.get(entity.hue) + entity.mentions.length);
  }

  function leastAlike(entity) {
    // A hue counts as near by its share of the whole text, so that distant entities differ too while hues last.
    const nearness = new Map(HUES.map(hue => [hue, uses.get(hue) / mentions.length]));
    for (const place of entity.mentions.map(mention => placeOf.get(mention))) {
      for (let other = place - NEIGHBOURS; other <= place + NEIGHBOURS; other++) {
        const hue = mentions[other]?.entity.hue;
        if (hue) nearness.set(hue, nearness.get(hue) + 1 / (other - place) ** 2);
      }
    }
    const clashes = HUES.map(hue => sum(HUES.map(other => nearness.get(other) * likeness(hue, other))));
    return HUES[clashes.indexOf(Math.min(...clashes))];
  }
}
