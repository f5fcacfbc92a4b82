// A correction that waits for the reader to choose mentions, entities or words that are not marked yet.
//
// `state.choice` has the `mention` to correct, a `question`, and `take` for what is chosen. Its `aim` is what the keys,
// the search or a selection point at. A choice of several has the `parts` so far.

let selected = null; // the reader's last selection; a tap on a button may clear the browser's

const spelledOut = targets => listed(targets.map(target => `“${state.doc.words(target)}”`)).join("");
const isSame = (a, b) => (a.entity ? a.entity === b.entity : a.start === b.start && a.end === b.end);

function tell(message) {
  const {choice} = state;
  byId("notice-text").textContent = message;
  byId("choice").hidden = !choice;
  byId("take").hidden = !choice?.aim;
  byId("done").hidden = !choice?.parts;
  if (choice?.aim) fill(byId("take"), ["Choose ", quoted(choice.aim)]);
  byId("text").classList.toggle("choosing", Boolean(choice));
}

function drawChoice() {
  const {question, parts} = state.choice;
  const how = parts?.length
    ? `So far ${spelledOut(parts)}. Choose one again to take it out.`
    : "Choose a mention or an entity, or select other words.";
  tell(`${question} ${how}`);
}

/** The focus goes to the text, so that Enter chooses. */
function ask(choice) {
  state.choice = choice;
  pick(choice.mention);
  focusText();
}

function askWhereToMove(mention) {
  ask({mention, question: `What does “${mention.words}” refer to?`, take: target => moveTo(mention, target)});
}

function askWhatToMerge(mention) {
  ask({mention, question: `What is the same as “${mention.entity.name}”?`, take: target => mergeWith(mention, target)});
}

/** A group's members are told once, at one mention of its entity. */
function askForMembers(picked) {
  const mention = picked.entity?.mentions.find(other => other.members.length) ?? picked;
  ask({mention, question: `Whom does “${mention.words}” stand for?`, take: togglePart, parts: mention.members});
}

function togglePart(target) {
  const {choice} = state,
    others = choice.parts.filter(part => !isSame(part, target));
  choice.parts = others.length < choice.parts.length ? others : [...others, target];
  choice.aim = null;
  drawChoice();
  decorate(state.mention);
}

function aimAt(stretch) {
  const {choice, doc} = state;
  if (!choice) return;
  const target = stretch && doc.standingAt(stretch);
  choice.aim = target === choice.mention ? null : target;
  drawChoice();
}

/** The mention's own entity may be a member: its link may be wrong just because it names one of several. */
function choose(target) {
  const {mention, take, parts} = state.choice;
  const isOwn = parts && target.start < mention.start ? target === mention : isSame(target, mention);
  forgetSelection();
  if (isOwn) tell("That is its own entity. Choose another, or cancel.");
  else take(target);
  focusText();
}

function finishChoice() {
  const {mention, parts} = state.choice;
  standFor(mention, parts);
}

function onEnterInChoice() {
  const {aim, parts} = state.choice;
  if (aim) choose(aim);
  else if (parts) finishChoice();
}

function cancelChoice() {
  const mention = state.choice?.mention ?? state.mention;
  state.choice = null;
  tell("");
  pick(mention);
}

/** Without the white space at its ends, or null if it is nothing else or runs over several rows. */
function markable(stretch) {
  if (!stretch) return null;
  const words = state.doc.text.slice(stretch.start, stretch.end);
  const start = stretch.end - words.trimStart().length,
    end = stretch.start + words.trimEnd().length;
  return start < end && end <= rowAt(start).textEnd ? {start, end} : null;
}

function rememberSelection() {
  const selection = getSelection();
  if (!selection.isCollapsed) {
    selected = stretchOf(selection.getRangeAt(0));
    aimAt(markable(selected));
  } else if (byId("text").contains(selection.anchorNode)) selected = null;
}

function forgetSelection() {
  selected = null;
  getSelection().removeAllRanges();
}

/** After a click on words that are not marked. */
function selectWordAtCaret() {
  const selection = getSelection(),
    caret = selection.rangeCount > 0 && stretchOf(selection.getRangeAt(0));
  if (!caret) return;
  const words = new Intl.Segmenter(undefined, {granularity: "word"}).segment(state.doc.text);
  const word = [caret.start, caret.start - 1].map(at => words.containing(at)).find(found => found?.isWordLike);
  if (!word) return;
  selection.removeAllRanges();
  selection.addRange(rangeOf({start: word.index, end: word.index + word.segment.length}));
}
