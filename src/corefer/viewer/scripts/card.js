// The card that says why the picked mention is where it is.

const badge = entity => make("span", {class: "badge", style: `--hue: ${entity.hue}`}, `${entity.number}`);
const bar = share => make("span", {class: "bar", style: `--share: ${100 * share}%`});
const quoted = target => make("bdi", {}, `“${state.doc.words(target)}”`);
const linkTo = target => make("button", {class: "link", click: () => follow(target)}, quoted(target));
const titled = (title, content) => make("div", {}, make("h3", {}, title), content);

function placeOf(mention) {
  if (!mention.entity) return "";
  const chain = mention.entity.on(mention.side);
  const side = mention.doc.compares ? ` in the ${captionsOf(mention.doc)[mention.side].toLowerCase()}` : "";
  return ` mention ${number(chain.indexOf(mention) + 1)} of ${number(chain.length)}${side}`;
}

function outcomeOf(mention) {
  const {antecedent, parts, entity, mark} = mention;
  const present = parts.filter(part => part.present);
  const together = present.length > 1 && [
    "Stands for ",
    present.map((part, index) => [index > 0 && " and ", linkTo(part)]),
    " together.",
  ];
  if (antecedent) return [["Linked to ", linkTo(antecedent), "."], together];
  if (together) return [together];
  if (!entity)
    return [
      mention.unlinked
        ? "Left unlinked: no candidate was likely enough, or surer decisions ruled it out."
        : "Part of a split antecedent.",
    ];
  if (mention.doc.compares) return [mention.errors.length === 0 && "The key and the response agree on it."];
  return [!mark.note && !mark.details && entity.mentions[0] === mention && "The first mention of this entity."];
}

function certaintyOf(mention) {
  const {confidence} = mention.mark;
  if (mention.checked) return make("p", {}, "✓ Checked by you.");
  if (confidence === undefined || !mention.entity) return null;
  return make(
    "p",
    {class: "certainty"},
    bar(confidence),
    `${percent(confidence)} sure`,
    mention.unsure && make("b", {class: "doubt"}, "Unsure"),
  );
}

function rivalOf(mention, {span, probability}) {
  const target = mention.doc.at(span);
  const canMove = state.correcting && (!target.entity || target.entity !== mention.entity);
  return make(
    "li",
    {},
    make("span", {}, target.entity && [badge(target.entity), " "], linkTo(target)),
    make("span", {class: "quiet"}, percent(probability)),
    canMove ? make("button", {click: () => moveTo(mention, target)}, "Move here") : bar(probability),
  );
}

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

function bodyOf(mention) {
  const {note, reasons, runners_up: rivals, details, technical, antecedent} = mention.mark;
  const overruled = antecedent && !mention.antecedent;
  const edit = mention.doc.edits.find(({start, end}) => start <= mention.start && end >= mention.end);
  return [
    make("p", {}, make("b", {}, quoted(mention)), make("span", {class: "quiet"}, placeOf(mention))),
    note && make("p", {}, note),
    outcomeOf(mention).map(sentence => sentence && make("p", {}, sentence)),
    certaintyOf(mention),
    mention.errors.map(errorOf),
    !overruled &&
      reasons?.length &&
      make(
        "ul",
        {class: "reasons"},
        reasons.map(reason => make("li", {}, reason)),
      ),
    details &&
      make(
        "dl",
        {},
        details.map(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]),
      ),
    rivals?.length &&
      titled(
        mention.entity ? "Runners-up" : "Candidates",
        make(
          "ul",
          {class: "rivals"},
          rivals.map(rival => rivalOf(mention, rival)),
        ),
      ),
    edit && make("p", {class: "quiet"}, "Rewritten as ", make("bdi", {}, `“${shortened(edit.replacement)}”`), "."),
    technical && make("details", {}, make("summary", {}, "Technical reason"), make("p", {}, technical)),
  ];
}

function drawCard() {
  const {mention} = state,
    entity = mention?.entity;
  byId("card").hidden = !mention;
  byId("help").hidden = Boolean(mention);
  if (!mention) return;
  fill(
    byId("card-title"),
    entity ? [badge(entity), " ", entity.name] : [mention.parts.length ? "Several entities" : "In no entity"],
  );
  byId("back").hidden = state.trail.length === 0;
  byId("corrections").hidden = !state.correcting;
  fill(byId("card-body"), bodyOf(mention));
  const isFirst = entity?.mentions[0] === mention;
  const unusable = {previousOfEntity: !entity, nextOfEntity: !entity, merge: !entity, split: !entity || isFirst};
  for (const [action, disabled] of Object.entries(unusable))
    byId("card").querySelector(`[data-action=${action}]`).disabled = disabled;
}
