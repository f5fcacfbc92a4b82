// Saving every document, corrected or not, as the JSON Lines that train, score and convert read.

const SAVED_VERSION = 2; // saved.py reads it
let lastMoment = 0;

/** The local time, as "20260131-174502". No two are the same. */
function timeStamp() {
  lastMoment = Math.max(Date.now(), lastMoment + 1000);
  const local = new Date(lastMoment - 60_000 * new Date(lastMoment).getTimezoneOffset());
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

/** What only the viewer reads again: the model's doubts and reasons, and how far the reader has come. */
function reviewOf(doc, entities, lastStop) {
  const markOf = mention => {
    const {entity, checked, last_stop, ...said} = mention.mark,
      [start, end] = doc.offsets.written(mention),
      {certainty} = mention;
    const progress = {...(mention.checked && {checked: true}), ...(mention === lastStop && {last_stop: true})};
    return {...said, start, end, ...(certainty < 1 && {certainty}), ...progress};
  };
  const {language, notice, rewrite, quotes} = doc.view;
  return {
    version: SAVED_VERSION,
    corrected: doc.corrected,
    entities: entities.map(({name, mentions}) => ({name, marks: mentions.map(markOf)})),
    unlinked: doc.mentions.filter(mention => !mention.entity && (mention.unlinked || mention.checked)).map(markOf),
    language,
    notice,
    rewrite,
    quotes,
  };
}

/** All but the id. */
function recordOf(doc, lastStop) {
  const span = mention => doc.offsets.written(mention);
  const entities = doc.named.toSorted(byAppearance);
  const splits = doc.mentions
    .filter(mention => mention.members.length)
    .map(mention => ({anaphor: span(mention), antecedents: mention.members.map(span)}));
  return {
    ...doc.view.record,
    text: doc.text,
    clusters: entities.map(entity => entity.mentions.map(span)),
    ...(splits.length > 0 && {split_antecedents: splits}),
    corefer_review: reviewOf(doc, entities, lastStop),
  };
}

/** JSON leaves these three as they are, but some readers take them for the end of a line. */
function withoutLineBreaks(json) {
  return json.replace(
    /[\x85\u2028\u2029]/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function lineOf(doc, lastStop) {
  const id = doc.view.id_as_json ?? JSON.stringify(state.corpus.anchors[doc.index]);
  const otherFields = JSON.stringify(recordOf(doc, lastStop)).slice(1);
  return `${withoutLineBreaks(`{"id":${id},${otherFields}`)}\n`;
}

function save() {
  const {docs} = state.corpus,
    lastStop = stopsUpToHere().at(-1),
    name = `corrected-${timeStamp()}.jsonl`;
  const lines = docs.map(doc => lineOf(doc, lastStop));
  make("a", {href: URL.createObjectURL(new Blob(lines, {type: "application/jsonl"})), download: name}).click();
  lastSaved = corrections.at(-1);
  drawCorrectionTools();
  tell(`Saved ${counted(docs.length, "document")} as ${name}, among your downloads.`);
}
