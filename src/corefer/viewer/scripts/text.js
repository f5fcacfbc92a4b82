// The text, in rows that the browser lays out only when they come into view. A row has one cell, or two side by side.

const BREAKS = /\n(\s*\n)?|[.!?।]["”’']* +(?=\S)/g;
const ROW_AT_LINE_END = 400,
  ROW_AT_SENTENCE_END = 1500; // characters after which a paragraph gets a new row
const CHARACTERS_A_LINE = 60,
  LINE_HEIGHT_EM = 2.05; // to guess the height of a row that is out of view

let rows = [];

/** Whether the line at `end` runs the other way than the text from `start` up to it. */
function turnsAround(text, start, end) {
  const [line] = text.slice(end, end + ROW_AT_LINE_END).split("\n", 1);
  return directionOf(text.slice(start, end)) !== directionOf(line);
}

/** Rows end at paragraphs, and never inside a mention or an edit. */
function rowsOf(doc) {
  const unbroken = [...doc.mentions, ...doc.edits].sort((a, b) => a.start - b.start);
  const found = [];
  let start = 0,
    next = 0,
    busyUntil = 0;
  for (const match of doc.text.matchAll(BREAKS)) {
    const end = match.index + match[0].length,
      textEnd = match.index + match[0].trimEnd().length;
    while (next < unbroken.length && unbroken[next].start < end) busyUntil = Math.max(busyUntil, unbroken[next++].end);
    const isParagraph = Boolean(match[1]);
    const isLineEnd = match[0] === "\n";
    const usual = isLineEnd || doc.compares ? ROW_AT_LINE_END : ROW_AT_SENTENCE_END;
    const shortest = isParagraph || (isLineEnd && turnsAround(doc.text, start, end)) ? 1 : usual;
    if (busyUntil <= textEnd && textEnd - start >= shortest) {
      found.push({start, textEnd, end});
      start = end;
    }
  }
  if (start < doc.text.length) found.push({start, textEnd: doc.text.length, end: doc.text.length});
  return found;
}

/** Of `items` in the order of the text, those that start in the row. */
function within(row, items) {
  return items.slice(
    countBefore(items, item => item.start >= row.start),
    countBefore(items, item => item.start >= row.end),
  );
}

const rowAt = offset => rows[countBefore(rows, row => row.start > offset) - 1];

function mentionElement(mention) {
  const element = document.createElement("span");
  element.className = "mention";
  element.mention = mention;
  mention.elements.push(element);
  return element;
}

/** Mentions nest. One that crosses another's end goes on in a second element. */
function drawMentions(cell, row, mentions) {
  const text = state.doc.text;
  const quoteAt = new Map(within(row, state.doc.quotes).map(quote => [quote.start, quote]));
  const inner = [...quoteAt.keys(), ...mentions.flatMap(({start, end}) => [start, end])];
  const edges = [...new Set([row.start, row.textEnd, ...inner])].sort((a, b) => a - b);
  const open = [];
  let next = 0;
  cell.replaceChildren();
  for (const mention of mentions) mention.elements = [];
  for (const [place, edge] of edges.entries()) {
    const outermostEnded = open.findIndex(element => element.mention.end <= edge);
    const closed = outermostEnded < 0 ? [] : open.splice(outermostEnded);
    const opening = closed.map(element => element.mention).filter(mention => mention.end > edge);
    if (quoteAt.has(edge)) (open.at(-1) ?? cell).append(speakerElement(quoteAt.get(edge)));
    while (mentions[next]?.start === edge) opening.push(mentions[next++]);
    for (const element of opening.map(mentionElement)) {
      (open.at(-1) ?? cell).append(element);
      open.push(element);
    }
    if (place + 1 < edges.length) (open.at(-1) ?? cell).append(text.slice(edge, edges[place + 1]));
  }
  mentions.forEach(paint);
}

function drawRewrite(cell, row) {
  const {text, edits, mentions} = state.doc,
    nearby = within(row, mentions),
    parts = [];
  let done = row.start;
  for (const edit of within(row, edits)) {
    const covered = nearby.filter(({start, end}) => start >= edit.start && end <= edit.end);
    const mention = covered[0] ?? nearby.findLast(({start, end}) => start <= edit.start && end >= edit.start);
    const element = make("ins", {title: `Was: ${text.slice(edit.start, edit.end)}`}, edit.replacement);
    if (mention) {
      element.mention = mention;
      mention.rewritten = element;
      element.style.setProperty("--hue", mention.entity?.hue ?? "");
    }
    parts.push(text.slice(done, edit.start), element);
    done = edit.end;
  }
  fill(cell, [parts, text.slice(done, row.textEnd)]);
}

function drawRow(row) {
  const mentions = within(row, state.doc.mentions);
  for (const [side, cell] of row.cells.entries()) {
    if (side === KEY || state.doc.compares)
      drawMentions(
        cell,
        row,
        mentions.filter(mention => mention.side === side),
      );
    else drawRewrite(cell, row);
    // The white space between rows takes no room, but keeps offsets in the cell equal to those in the text.
    if (row.end > row.textEnd) cell.append(make("span", {hidden: true}, state.doc.text.slice(row.textEnd, row.end)));
  }
}

function labelOf(mention) {
  const {entity, members, mark} = mention;
  const group = members.map(member => member.entity?.number ?? "·").join("+");
  const whose = [entity?.number, group].filter(Boolean).join("=");
  return [
    whose + (mention.unsure ? "?" : ""),
    mark.flag,
    shownErrors(mention)
      .map(error => error.kind)
      .join(", "),
  ]
    .filter(Boolean)
    .join(" ");
}

function paint(mention) {
  for (const element of mention.elements) {
    element.classList.toggle("unsure", mention.unsure);
    element.classList.toggle("checked", mention.checked);
    element.classList.toggle("loose", !mention.entity);
    element.classList.toggle("wrong", shownErrors(mention).length > 0);
    element.style.setProperty("--hue", mention.entity?.hue ?? "");
  }
  setOrRemove(mention.elements.at(-1), "data-label", labelOf(mention));
}

function captionsOf(doc) {
  if (doc.compares) return ["Key", "Response"];
  return state.rewriting && doc.view.rewrite ? ["Original", "Rewritten"] : [""];
}

function drawCaptions() {
  const {doc} = state,
    captions = captionsOf(doc),
    paired = captions.length > 1;
  const about = doc.view.rewrite && [
    counted(doc.edits.length, "change"),
    asFlags(doc.view.rewrite.options) || "default options",
    doc.corrected && "made before your corrections",
  ];
  const heading = (caption, side) =>
    make(
      "h3",
      {},
      caption,
      side > 0 && about && make("span", {class: "quiet"}, ` · ${about.filter(Boolean).join(" · ")}`),
    );
  fill(byId("captions"), captions.map(heading));
  byId("captions").hidden = !paired;
  document.body.classList.toggle("paired", paired);
}

function drawText() {
  const captions = captionsOf(state.doc);
  rows = rowsOf(state.doc);
  const elements = rows.map(row => {
    const dir = directionOf(state.doc.text.slice(row.start, row.end));
    row.cells = captions.map(caption => make("div", {class: "cell", dir, "data-caption": caption}));
    drawRow(row);
    const lines = Math.ceil((row.end - row.start) / CHARACTERS_A_LINE);
    return make("div", {class: "row", style: `--height: ${lines * LINE_HEIGHT_EM}em`}, row.cells);
  });
  byId("text").lang = state.doc.view.language ?? "";
  fill(byId("text"), elements);
  drawCaptions();
}

function rangeOf({start, end, side = KEY}) {
  const row = rowAt(start),
    range = new Range();
  const walker = document.createTreeWalker(row.cells[side], NodeFilter.SHOW_TEXT);
  for (let at = row.start, node; at < end && (node = walker.nextNode()); at += node.length) {
    if (at <= start) range.setStart(node, Math.min(start - at, node.length));
    range.setEnd(node, Math.min(end - at, node.length));
  }
  return range;
}

/** The stretch of the original that a range covers, or null if it does not lie in one of its cells. */
function stretchOf(range) {
  const row = rows.find(({cells}) => cells[KEY].contains(range.startContainer));
  if (!row) return null;
  const lengthTo = (node, offset) => {
    const before = new Range();
    before.setStart(row.cells[KEY], 0);
    before.setEnd(node, offset);
    return before.toString().length;
  };
  const start = row.start + lengthTo(range.startContainer, range.startOffset);
  const end = row.start + lengthTo(range.endContainer, range.endOffset);
  return end <= row.end ? {start, end} : null;
}

/** Rows take their true height once they are in view, which can push the target out again. */
function keepInView(scroll) {
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}

/** For words that are no mention. */
function showRange(range) {
  CSS.highlights?.set("shown", new Highlight(range));
  range.startContainer.parentElement.scrollIntoView({block: "nearest"});
  keepInView(() => scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3));
}
