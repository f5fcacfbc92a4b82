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

function certaintyOf(confidence) {
  const doubt = confidence < UNSURE_BELOW && make("b", {class: "doubt"}, "Low");
  return make("p", {class: "certainty"}, bar(confidence), `${percent(confidence)} confidence`, doubt);
}

function reasonsOf(reasons) {
  const items = reasons.map(reason => make("li", {}, reason));
  return make("ul", {class: "reasons"}, items);
}

function linkOf(mention) {
  const {antecedent, mark} = mention;
  return [
    make("p", {}, antecedent.start > mention.start ? "Linked to the later " : "Linked to ", linkTo(antecedent), "."),
    mention.undecided && mark.confidence !== undefined && certaintyOf(mark.confidence),
    mark.reasons?.length && reasonsOf(mark.reasons),
  ];
}

function groupOf(mention) {
  const confidence = mention.mark.split_confidence;
  return [
    make("p", {}, "Stands for ", listed(mention.members.map(linkTo)), " together."),
    mention.undecided && confidence !== undefined && certaintyOf(confidence),
  ];
}

/** Of a mention with neither a link nor members. */
function standingOf(mention) {
  const {entity, mark} = mention;
  if (mention.unlinked && mention.undecided && !entity)
    return make("p", {}, "Left unlinked: no candidate was likely enough, or more confident decisions ruled it out.");
  if (!entity) return make("p", {}, "No other mention refers to the same.");
  if (mention.undecided && mark.antecedent)
    return make(
      "p",
      {},
      "It was linked to ",
      linkTo(mention.doc.at(mark.antecedent)),
      ", until your corrections parted the two.",
    );
  const isFirst = entity.mentions[0] === mention && !mark.note && !mark.details;
  const isRated = mention.undecided && mark.confidence !== undefined;
  return [isFirst && make("p", {}, "The first mention of this entity."), isRated && certaintyOf(mark.confidence)];
}

function outcomeOf(mention) {
  if (mention.doc.compares) return agreementOf(mention);
  const told = [mention.members.length > 0 && groupOf(mention), mention.antecedent && linkOf(mention)];
  return told.some(Boolean) ? told : standingOf(mention);
}

function rewriteOf(mention) {
  const {doc, mark} = mention;
  const edit = doc.edits.find(({start, end}) => start <= mention.start && end >= mention.end);
  const said = edit
    ? ["Rewritten as ", make("bdi", {}, `“${shortened(edit.replacement)}”`), "."]
    : mark.unwritten && ["Not rewritten: ", mark.unwritten];
  return said && make("p", {class: "rewriting"}, said, doc.corrected && " That was before your corrections.");
}

function rivalOf(mention, {span, probability}) {
  const target = mention.doc.at(span);
  const canMove = state.correcting && !state.choice && (!target.entity || target.entity !== mention.entity);
  return make(
    "li",
    {},
    make("span", {}, target.entity && [badge(target.entity), " "], linkTo(target)),
    make("span", {class: "quiet"}, percent(probability)),
    canMove ? make("button", {click: () => moveTo(mention, target)}, "Move here") : bar(probability),
  );
}

function rivalsOf(mention) {
  const items = mention.mark.runners_up.map(rival => rivalOf(mention, rival));
  return titled(mention.entity ? "Runners-up" : "Candidates", make("ul", {class: "rivals"}, items));
}

function bodyOf(mention) {
  const {note, runners_up: rivals, details, technical} = mention.mark;
  const detail = ([label, value]) => [make("dt", {}, label), make("dd", {}, value)];
  return [
    make("p", {}, make("b", {}, quoted(mention)), make("span", {class: "quiet"}, placeOf(mention))),
    note && make("p", {}, note),
    mention.checked && make("p", {}, "✓ Checked by you."),
    outcomeOf(mention),
    details && make("dl", {}, details.map(detail)),
    rivals?.length && rivalsOf(mention),
    rewriteOf(mention),
    technical && make("details", {}, make("summary", {}, "Technical reason"), make("p", {}, technical)),
  ];
}

function drawCard() {
  const {mention} = state,
    entity = mention?.entity;
  byId("card").hidden = !mention;
  byId("help").hidden = Boolean(mention);
  drawCorrections();
  if (!mention) return;
  const untitled = mention.members.length ? "Several entities" : "In no entity";
  fill(byId("card-title"), entity ? [badge(entity), " ", make("bdi", {}, entity.name)] : [untitled]);
  byId("back").hidden = state.trail.length === 0;
  fill(byId("card-body"), bodyOf(mention));
  byId("card-body").scrollTop = 0;
  enable({previousOfEntity: entity, nextOfEntity: entity});
}
