// One search box finds words in the text, and narrows the lists of entities and of documents.

const HITS_MARKED = 500;
const search = {pattern: null, hits: [], place: -1};

const matchesSearch = text => !search.pattern || text.search(search.pattern) >= 0;

function findHits() {
  const found = search.pattern ? [...state.doc.text.matchAll(search.pattern)] : [];
  search.hits = found.map(match => ({start: match.index, end: match.index + match[0].length}));
  search.place = -1;
  markHits();
}

function markHits() {
  const {hits, place, pattern} = search,
    first = Math.max(place - HITS_MARKED / 2, 0);
  CSS.highlights?.set("found", new Highlight(...hits.slice(first, first + HITS_MARKED).map(rangeOf)));
  byId("hits").hidden = !pattern;
  byId("hit-count").textContent =
    place < 0 ? counted(hits.length, "match", "matches") : `${number(place + 1)} of ${number(hits.length)}`;
}

function startSearch() {
  const words = byId("search")
    .value.trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .split(/\s+/);
  search.pattern = words[0] ? new RegExp(words.join("\\s+"), "giu") : null;
  CSS.highlights?.delete("shown");
  findHits();
  drawEntities();
  drawIndex();
}

/** After a document's last match, goes on to the next document that has one. */
function stepInHits(step) {
  const {views} = state.corpus;
  if (!search.pattern) return;
  let place = search.place < 0 && step < 0 ? search.hits.length - 1 : search.place + step;
  if (!search.hits[place]) {
    const others = views.map((_, distance) => cycled(state.doc.index + step * (distance + 1), views.length));
    const next = others.find(index => matchesSearch(views[index].text));
    if (next === undefined) return;
    if (next !== state.doc.index) openDocument(next);
    place = step > 0 ? 0 : search.hits.length - 1;
  }
  search.place = place;
  markHits();
  showStretch(search.hits[place]);
}
