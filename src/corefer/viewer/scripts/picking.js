// Picking a mention: its entity stands out, the rest fades, and its antecedent is pointed at.

let decorated = [];

/** The mentions to point at, each with its tag. */
function pointers(mention) {
  const {doc} = mention;
  const ofErrors = shownErrors(mention).flatMap(({antecedent, right}) => [
    antecedent && [doc.at(antecedent, RESPONSE), "wrong antecedent"],
    right && [doc.at(right, KEY), "right antecedent"],
  ]);
  const own = [mention.antecedent, ...mention.parts].map(target => target && [target, "antecedent"]);
  return [...own, ...ofErrors].filter(Boolean);
}

function decorate(mention) {
  for (const element of decorated) {
    element.classList.remove("picked", "current", "pointed");
    for (const name of ["data-tag", "tabindex"]) element.removeAttribute(name);
  }
  decorated = [];
  CSS.highlights?.delete("shown");
  byId("text").classList.toggle("focused", Boolean(mention));
  if (!mention) return;
  const add = (name, elements) => {
    for (const element of elements.filter(Boolean)) {
      element.classList.add(name);
      decorated.push(element);
    }
  };
  for (const member of [...(mention.entity?.mentions ?? [mention]), ...mention.parts])
    add("picked", [...member.elements, member.rewritten]);
  add("current", mention.elements);
  mention.elements[0].tabIndex = -1;
  for (const [target, tag] of pointers(mention)) {
    if (target.elements) {
      add("pointed", target.elements);
      target.elements[0]?.setAttribute("data-tag", tag);
    } else {
      CSS.highlights?.set("shown", new Highlight(rangeOf(target)));
    }
  }
}

/** With null, shows everything again. */
function pick(mention) {
  const focus = document.activeElement;
  if (mention && mention.doc !== state.doc) openDocument(mention.doc.index);
  state.mention = mention;
  if (!mention) state.trail = [];
  decorate(mention);
  drawCard();
  markEntity();
  const focusIsLost = !focus.isConnected || !focus.getClientRects().length;
  if (focusIsLost || byId("text").contains(focus)) (mention?.elements[0] ?? byId("text")).focus({preventScroll: true});
  if (!mention) return;
  const cardIsCutOff = byId("card").getBoundingClientRect().bottom > innerHeight + 1;
  if (cardIsCutOff && scrollY < byId("reader").offsetTop) scrollTo(0, byId("reader").offsetTop);
  const {top, bottom} = mention.elements[0].getBoundingClientRect();
  const block = bottom < 0 || top > innerHeight ? "center" : "nearest";
  keepInView(() => state.mention === mention && mention.elements[0].scrollIntoView({block}));
}

/** A jump that "Back" takes back. */
function follow(target) {
  state.trail.push({mention: state.mention, scroll: scrollY});
  if (target.elements) return pick(target);
  drawCard();
  showStretch(target);
}

function back() {
  const {mention, scroll} = state.trail.pop();
  scrollTo(0, scroll);
  pick(mention?.present ? mention : null);
}

function stepThrough(mentions, step) {
  pick(mentions[cycled(mentions.indexOf(state.mention) + step, mentions.length)]);
}

function stepInEntity(step) {
  if (state.mention?.entity) stepThrough(state.mention.entity.on(state.mention.side), step);
}

function firstMentionInView() {
  const top = byId("toolbar").getBoundingClientRect().bottom,
    {mentions} = state.doc;
  const row = rows[countBefore(rows, ({cells}) => cells[KEY].parentElement.getBoundingClientRect().bottom > top)];
  const below = mention => mention.start >= row?.start && mention.elements[0].getBoundingClientRect().top >= top;
  return mentions.find(below) ?? mentions[0] ?? null;
}

function stepInText(step) {
  if (state.mention) stepThrough(state.doc.mentions, step);
  else pick(firstMentionInView());
}
