// The list of entities.

const ENTITIES_AT_FIRST = 50;
const ENTITY_ORDERS = {frequency: byFrequency, appearance: byAppearance};

function chooseEntity(entity) {
  showList(false);
  const isEarlier = mention => mention.start < state.choice.mention.start;
  if (state.choice) choose(entity.mentions.findLast(isEarlier) ?? entity.mentions[0]);
  else if (state.mention?.entity === entity) stepInEntity(1);
  else follow(entity.mentions[0]);
}

function entityItem(entity) {
  const size = state.doc.compares
    ? `${entity.on(KEY).length} · ${entity.on(RESPONSE).length}`
    : number(entity.mentions.length);
  const meaning = state.doc.compares ? "Mentions in the key, and in the response" : "Mentions";
  const button = make(
    "button",
    {class: "entity", style: `--hue: ${entity.hue}`, click: () => chooseEntity(entity)},
    badge(entity),
    make("span", {class: "name", dir: "auto"}, entity.name),
    make("span", {class: "quiet", title: meaning}, size),
  );
  button.entity = entity;
  return make("li", {}, button);
}

function drawEntities(limit = ENTITIES_AT_FIRST) {
  const fits = entity => matchesSearch(entity.name) || entity.mentions.some(mention => matchesSearch(mention.words));
  const entities = state.doc.named.filter(fits).sort(ENTITY_ORDERS[byId("entity-order").value]);
  const showAll = () => {
    drawEntities(Infinity);
    byId("entity-list").children[limit].firstChild.focus();
  };
  const unlinked = state.doc.view.notice ? "No links." : "No two words refer to the same thing.";
  const none = state.doc.named.length ? "No entity matches the search." : unlinked;
  fill(byId("entity-list"), [
    entities.slice(0, limit).map(entityItem),
    entities.length > limit &&
      make("li", {}, make("button", {class: "link", click: showAll}, `Show all ${number(entities.length)}`)),
    entities.length === 0 && make("li", {class: "quiet"}, none),
  ]);
  markEntity();
}

function markEntity() {
  for (const button of byId("entity-list").querySelectorAll(".entity")) {
    setOrRemove(button, "aria-current", button.entity === state.mention?.entity);
  }
}

/** Only a narrow screen hides the list. */
function showList(shown) {
  document.body.classList.toggle("listing", shown);
  byId("list-toggle").setAttribute("aria-expanded", shown);
}

function skipToEntities() {
  showList(true);
  (byId("entity-list").querySelector("button") ?? byId("entities")).focus();
}
