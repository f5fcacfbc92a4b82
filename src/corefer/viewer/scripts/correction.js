// Corrections. Each is a list of changes to mentions, kept with the values that undo it.

const corrections = [];
let lastSaved; // the latest correction at the time of saving
let selected = null; // the reader's last selection; a tap on a button may clear the browser's

const hasUnsaved = () => corrections.at(-1) !== lastSaved;
const into = (entity, mentions) => mentions.map(mention => [mention, {entity}]);
const placed = (mention, entity) => [mention, {entity, present: true, checked: true}];

function tell(message) {
  byId("notice-text").textContent = message;
  byId("cancel").hidden = !state.choice;
  byId("text").classList.toggle("choosing", Boolean(state.choice));
}

function drawCorrectionTools() {
  const allowed = !state.doc.view.read_only;
  byId("correct-toggle").hidden = !allowed;
  byId("correct-toggle").setAttribute("aria-pressed", state.correcting);
  byId("correction-tools").hidden = !allowed || !(state.correcting || hasUnsaved());
  byId("undo").disabled = corrections.length === 0;
  byId("save").classList.toggle("primary", hasUnsaved());
}

function toggleCorrecting() {
  state.correcting = !state.correcting;
  cancelChoice();
  drawCorrectionTools();
  drawCard();
}

/** Applies `changes`, pairs of a mention and its new values, and returns those that take them back. */
function apply(changes) {
  const {doc} = state;
  const inverse = changes.map(([mention, values]) => {
    const {entity, present, checked} = mention;
    Object.assign(mention, values);
    return [mention, {entity, present, checked}];
  });
  doc.corrected = true;
  doc.regroup();
  const splitAnaphors = doc.mentions.filter(mention => mention.parts.length); // their labels follow their parts
  new Set([...changes.map(([mention]) => mention), ...splitAnaphors].map(mention => rowAt(mention.start))).forEach(
    drawRow,
  );
  return inverse.reverse();
}

function redraw(mention, message) {
  state.choice = null;
  tell(message);
  drawCaptions();
  drawCounts();
  drawEntities();
  drawCorrectionTools();
  markHits();
  pick(mention.present ? mention : null);
  if (document.activeElement === document.body)
    (state.mention?.elements[0] ?? byId("text")).focus({preventScroll: true});
}

function correct(mention, changes, message) {
  corrections.push({mention, inverse: apply(changes)});
  redraw(mention, message);
}

function undo() {
  if (corrections.length === 0) return;
  const {mention, inverse} = corrections.pop();
  if (mention.doc !== state.doc) openDocument(mention.doc.index);
  apply(inverse);
  state.doc.corrected = corrections.some(correction => correction.mention.doc === state.doc);
  redraw(mention, "Undone.");
}

/** A mention for a stretch of text. One that was not there stays absent until a correction adds it. */
function mentionFor(stretch) {
  return state.doc.find(stretch) ?? Object.assign(state.doc.mentionAt(stretch), {present: false});
}

/** The entity of `target`, and the change that gives it one if it has none. */
function entityOf(target) {
  if (target.entity) return [target.entity, []];
  const entity = state.doc.newEntity();
  return [entity, [placed(mentionFor(target), entity)]];
}

function moveTo(mention, target) {
  const [entity, founding] = entityOf(target);
  correct(mention, [...founding, placed(mention, entity)], `Moved “${mention.words}” to entity ${entity.number}.`);
}

function mergeWith(mention, target) {
  const [entity, founding] = entityOf(target),
    merged = mention.entity;
  const changes = [...founding, ...into(entity, merged.mentions), placed(mention, entity)];
  correct(mention, changes, `Merged entity ${merged.number} into entity ${entity.number}.`);
}

function detach(mention) {
  correct(mention, [placed(mention, state.doc.newEntity())], `“${mention.words}” is an entity of its own.`);
}

function splitFrom(mention) {
  const {mentions} = mention.entity,
    later = mentions.slice(mentions.indexOf(mention)),
    entity = state.doc.newEntity();
  correct(
    mention,
    [...into(entity, later), placed(mention, entity)],
    `Entity ${entity.number} starts here, with ${counted(later.length, "mention")}.`,
  );
}

function remove(mention) {
  correct(mention, [[mention, {present: false}]], `Removed “${mention.words}”.`);
}

function confirmRight(mention) {
  correct(mention, [[mention, {checked: true}]], "");
  stepInTour(1);
}

function askForEntity(mention, finish, question) {
  state.choice = {mention, finish};
  tell(`${question} Choose a mention in the text, or an entity in the list.`);
}

const askWhereToMove = mention => askForEntity(mention, moveTo, `What does “${mention.words}” refer to?`);
const askWhatToMerge = mention => askForEntity(mention, mergeWith, `What is the same as “${mention.entity.name}”?`);

function finishChoice(target) {
  const {mention, finish} = state.choice;
  if (target === mention || (target.entity && target.entity === mention.entity))
    tell("That is its own entity. Choose another, or cancel.");
  else finish(mention, target);
}

function cancelChoice() {
  state.choice = null;
  tell("");
}

function rememberSelection() {
  const selection = getSelection();
  if (!selection.isCollapsed) selected = stretchOf(selection.getRangeAt(0));
  else if (byId("text").contains(selection.anchorNode)) selected = null;
}

function trimmed({start, end}) {
  const words = state.doc.text.slice(start, end);
  return {start: end - words.trimStart().length, end: start + words.trimEnd().length};
}

/** Of the selected words, or for a keyboard of the search's current match. */
function addMention() {
  rememberSelection();
  const chosen = selected ?? search.hits[search.place],
    stretch = chosen && trimmed(chosen);
  if (!stretch || stretch.end <= stretch.start || stretch.end > rowAt(stretch.start).textEnd) {
    return tell("First select words within one paragraph of the original, or find them with the search.");
  }
  selected = null;
  getSelection().removeAllRanges();
  state.correcting = true;
  const mention = mentionFor(stretch);
  if (mention.present) redraw(mention, "");
  else correct(mention, [placed(mention, state.doc.newEntity())], "");
  askWhereToMove(mention);
}
