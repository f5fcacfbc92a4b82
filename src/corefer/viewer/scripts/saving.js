// Saving every document, corrected or not, as the JSON Lines that train, score and convert read.

function recordOf(doc) {
  const span = mention => doc.offsets.written(mention);
  const entities = doc.named.toSorted(ENTITY_ORDERS.appearance);
  const splits = doc.mentions
    .map(mention => ({anaphor: span(mention), antecedents: mention.parts.filter(part => part.present).map(span)}))
    .filter(({antecedents}) => antecedents.length > 1);
  return {
    id: state.corpus.anchors[doc.index],
    ...doc.view.record,
    text: doc.text,
    clusters: entities.map(entity => entity.mentions.map(span)),
    ...(splits.length > 0 && {split_antecedents: splits}),
  };
}

/** JSON leaves these three as they are, but some readers take them for the end of a line. */
function jsonLine(record) {
  const escaped = character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(record).replace(/[\x85\u2028\u2029]/g, escaped)}\n`;
}

function save() {
  const {docs} = state.corpus,
    name = "corrected.jsonl";
  const href = URL.createObjectURL(new Blob(docs.map(recordOf).map(jsonLine), {type: "application/jsonl"}));
  make("a", {href, download: name}).click();
  lastSaved = corrections.at(-1);
  drawCorrectionTools();
  tell(`Saved ${counted(docs.length, "document")} as ${name}, among your downloads.`);
}
