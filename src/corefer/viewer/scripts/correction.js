// Corrections. Each is a list of changes to mentions, kept with the values that undo it.

const corrections = [];
let lastSaved; // the latest correction at the time of saving

const hasUnsaved = () => corrections.at(-1) !== lastSaved;
const into = (entity, mentions) => mentions.map(mention => [mention, {entity}]);
const placed = (mention, entity) => [mention, {entity, present: true, checked: true}];

function drawCorrectionTools() {
  const allowed = !state.doc.view.read_only;
  byId("correct-toggle").hidden = !allowed;
  byId("correct-toggle").setAttribute("aria-pressed", state.correcting);
  byId("correction-tools").hidden = !allowed || !(state.correcting || hasUnsaved());
  byId("undo").disabled = corrections.length === 0;
  byId("save").classList.toggle("primary", hasUnsaved());
}

/** The buttons stay where they are. One that does not apply is disabled. */
function drawCorrections() {
  const mention = !state.choice && state.mention,
    entity = mention?.entity;
  byId("corrections").hidden = !state.correcting;
  document.body.classList.toggle("correcting", state.correcting);
  enable({confirm: !state.choice, move: mention, group: mention, detach: mention, remove: mention});
  enable({merge: entity, split: entity && entity.mentions[0] !== mention});
}

function toggleCorrecting() {
  state.correcting = !state.correcting;
  cancelChoice();
  drawCorrectionTools();
}

/** Applies `changes`, pairs of a mention and its new values, and returns those that take them back. */
function apply(changes) {
  const {doc} = state;
  const inverse = changes.map(([mention, values]) => {
    const {entity, present, checked, parts} = mention;
    Object.assign(mention, values);
    return [mention, {entity, present, checked, parts}];
  });
  doc.regroup();
  new Set(changes.map(([mention]) => rowAt(mention.start))).forEach(drawRow);
  doc.mentions.filter(mention => mention.parts.length || mention.twin).forEach(paint); // these depend on others
  doc.quotes.forEach(paintSpeaker);
  return inverse.reverse();
}

function redraw(mention, message) {
  state.choice = null;
  tell(message);
  drawCaptions();
  drawCounts();
  drawIndex();
  drawTour();
  drawEntities();
  drawCorrectionTools();
  markHits();
  pick(mention.present ? mention : null);
  if (document.activeElement === document.body) focusText();
}

function correct(mention, changes, message) {
  corrections.push({mention, inverse: apply(changes), wasCorrected: state.doc.corrected});
  state.doc.corrected = true;
  redraw(mention, message);
}

function undo() {
  if (corrections.length === 0) return;
  const {mention, inverse, wasCorrected} = corrections.pop();
  if (mention.doc !== state.doc) openDocument(mention.doc.index);
  apply(inverse);
  state.doc.corrected = wasCorrected;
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

/** A plural that gets one antecedent no longer stands for several. */
function moveTo(mention, target) {
  const [entity, founding] = entityOf(target),
    first = entity.mentions[0] ?? target;
  const ungrouped = first.start < mention.start ? [[mention, {parts: []}]] : [];
  const changes = [...founding, placed(mention, entity), ...ungrouped];
  correct(mention, changes, `Moved “${mention.words}” to entity ${entity.number}.`);
}

function mergeWith(mention, target) {
  const [entity, founding] = entityOf(target),
    merged = mention.entity;
  const changes = [...founding, ...into(entity, merged.mentions), placed(mention, entity)];
  correct(mention, changes, `Merged entity ${merged.number} into entity ${entity.number}.`);
}

/** A plural that gets several antecedents leaves the one that it had. */
function standFor(mention, targets) {
  if (targets.length === 1) return moveTo(mention, targets[0]);
  const founding = targets.filter(target => !target.present).flatMap(target => entityOf(target)[1]);
  const parts = targets.map(mentionFor).sort(inTextOrder);
  const hadAntecedent = mention.entity && mention.entity.mentions[0] !== mention && mention.parts.length === 0;
  const leaving = hadAntecedent && parts.length > 0 ? [placed(mention, state.doc.newEntity())] : [];
  const changes = [...founding, ...leaving, [mention, {parts, checked: true}]];
  correct(mention, changes, `“${mention.words}” stands for ${spelledOut(parts) || "no group"}.`);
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

/** Where no model has said what it doubts, the next mention is the text's. */
function confirmAndGoOn() {
  const {mention} = state;
  if (mention && !mention.checked) correct(mention, [[mention, {checked: true}]], "");
  if (byId("tour").hidden) stepInText(1);
  else stepInTour(1);
}

/** Of the selected words, or for a keyboard of the search's current match. */
function addMention() {
  rememberSelection();
  const stretch = markable(selected ?? currentHit());
  if (!stretch) return tell("First select words within one paragraph of the original, or find them with the search.");
  forgetSelection();
  state.correcting = true;
  const mention = mentionFor(stretch);
  if (mention.present) redraw(mention, "");
  else correct(mention, [placed(mention, state.doc.newEntity())], "");
  askWhereToMove(mention);
}
