// Picking a mention: its entity stands out, the rest fades, and its antecedent is pointed at.

let decorated = [];

/** The mentions to point at, each with its tag. */
function pointers(mention) {
  const {doc} = mention;
  const ofErrors = shownErrors(mention).flatMap(({antecedent, right}) => [
    antecedent && [doc.at(antecedent, RESPONSE), "wrong antecedent"],
    right && [doc.at(right, KEY), "right antecedent"],
  ]);
  const targets = state.choice?.parts ?? [mention.antecedent, ...mention.members];
  const own = targets.map(target => target && [target, target.start > mention.start ? "linked" : "antecedent"]);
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
  for (const member of [...(mention.entity?.mentions ?? [mention]), ...mention.members])
    add("picked", [...member.elements, member.rewritten]);
  add("current", mention.elements);
  mention.elements[0].tabIndex = -1;
  const unmarked = [];
  for (const [target, tag] of pointers(mention)) {
    if (target.elements) {
      add("pointed", target.elements);
      target.elements[0]?.setAttribute("data-tag", tag);
    } else unmarked.push(rangeOf(target));
  }
  CSS.highlights?.set("shown", new Highlight(...unmarked));
}

function focusText() {
  (state.mention?.elements[0] ?? byId("text")).focus({preventScroll: true});
}

function showWholeCard() {
  const top = byId("reader").offsetTop,
    floor = state.correcting ? byId("corrections").getBoundingClientRect().top : innerHeight;
  if (scrollY < top && byId("card").getBoundingClientRect().bottom > floor + 1) scrollTo(0, top);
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
  aimAt(mention);
  const focusIsLost = !focus.isConnected || !focus.getClientRects().length || focus.disabled;
  if (focusIsLost || state.choice || byId("text").contains(focus)) focusText();
  if (!mention) return;
  showWholeCard();
  const {top, bottom} = mention.elements[0].getBoundingClientRect();
  const block = bottom < 0 || top > innerHeight ? "center" : "nearest";
  keepInView(() => state.mention === mention && mention.elements[0].scrollIntoView({block}));
}

/** A jump that "Back" takes back. */
function follow(target) {
  state.trail.push({mention: state.mention, scroll: scrollY});
  if (target.elements) return pick(target);
  drawCard();
  showRange(rangeOf(target));
  aimAt(target);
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
