// On a score page: what the card says of a mention's errors, and of how the two sides differ on its entity.

const DIFFERENCES_SHOWN = 5;

function errorOf({kind, note, antecedent, right}) {
  const {doc} = state;
  return make(
    "div",
    {class: "error"},
    make("p", {}, make("b", {}, kind[0].toUpperCase() + kind.slice(1)), ". ", note),
    antecedent && make("p", {class: "quiet"}, "In the response: ", linkTo(doc.at(antecedent, RESPONSE))),
    right && make("p", {class: "quiet"}, "In the key: ", linkTo(doc.at(right, KEY))),
  );
}

/** The mentions that this one's side puts with it, and the other side does not. */
function onlyWith(mention) {
  const isShared = other => other.counterpart?.entity === mention.counterpart.entity;
  return mention.entity.on(mention.side).filter(other => !isShared(other));
}

function differenceOf(mention) {
  const others = onlyWith(mention);
  const side = captionsOf(mention.doc)[mention.side].toLowerCase();
  const nearest = others.toSorted((a, b) => Math.abs(a.start - mention.start) - Math.abs(b.start - mention.start));
  const shown = nearest.slice(0, DIFFERENCES_SHOWN).sort(inTextOrder).map(linkTo);
  if (others.length > shown.length) shown.push(`${number(others.length - shown.length)} more`);
  return others.length > 0 && make("p", {}, `Only the ${side} puts it with `, listed(shown), ".");
}

function agreementOf(mention) {
  const {errors, counterpart} = mention;
  if (errors.length > 0 || !counterpart) return errors.map(errorOf);
  const differences = [mention, counterpart]
    .sort((a, b) => a.side - b.side)
    .map(differenceOf)
    .filter(Boolean);
  const verdict = differences.length
    ? "Both sides mark it, but they differ on its entity. The errors are counted at other mentions."
    : "The key and the response agree on it, and on all of its entity.";
  const otherEdges = counterpart.start !== mention.start || counterpart.end !== mention.end;
  return [
    make("p", {}, verdict),
    otherEdges && make("p", {}, "The other side has ", linkTo(counterpart), ", which counts as a match."),
    differences,
  ];
}
