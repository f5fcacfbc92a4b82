// One search box finds words and names in all documents, and narrows the lists of entities and of documents.

const HITS_MARKED = 500;
const IN_NAME = {}; // the hit of a document whose name matches
// `counts` has each document's number of hits. `hits` and `place` are those of the open one.
const search = {pattern: null, counts: [], hits: [], place: -1};

const matchesSearch = text => !search.pattern || text.search(search.pattern) >= 0;
const showsName = title => state.corpus.views.length > 1 || title === pageTitle;
const matchesName = title => showsName(title) && matchesSearch(title);
const currentHit = () => (search.hits[search.place] === IN_NAME ? undefined : search.hits[search.place]);

function countHits() {
  const {pattern} = search;
  const countOf = ({title, text}) => Number(matchesName(title)) + (text.match(pattern)?.length ?? 0);
  search.counts = pattern ? state.corpus.views.map(countOf) : [];
}

function findHits() {
  const {pattern} = search,
    {text, title} = state.doc.view;
  const found = pattern ? [...text.matchAll(pattern)] : [];
  search.hits = found.map(match => ({start: match.index, end: match.index + match[0].length}));
  if (pattern && matchesName(title)) search.hits.push(IN_NAME);
  search.place = -1;
  markHits();
}

function hitCount() {
  const {counts, place} = search,
    total = sum(counts);
  if (place >= 0) return `${number(sum(counts.slice(0, state.doc.index)) + place + 1)} of ${number(total)}`;
  const where = counts.length > 1 && total > 0 ? ` in ${counted(counts.filter(Boolean).length, "document")}` : "";
  return counted(total, "match", "matches") + where;
}

function rangeOfHit(hit) {
  if (hit !== IN_NAME) return rangeOf(hit);
  const range = new Range();
  range.selectNodeContents(byId(state.corpus.views.length > 1 ? "document-name" : "heading"));
  return range;
}

function markHits() {
  const {hits, place, pattern} = search,
    first = Math.max(place - HITS_MARKED / 2, 0);
  CSS.highlights?.set("found", new Highlight(...hits.slice(first, first + HITS_MARKED).map(rangeOfHit)));
  byId("hits").hidden = !pattern;
  byId("hit-count").textContent = hitCount();
}

function startSearch() {
  search.pattern = patternFor(byId("search").value);
  CSS.highlights?.delete("shown");
  countHits();
  findHits();
  drawEntities();
  // The index stands above the text, which would move if it shrank.
  byId("index").style.minHeight = search.pattern ? `${byId("index").getBoundingClientRect().height}px` : "";
  drawIndex();
}

/** The next document that has a hit. A choice keeps the reader in its own. */
function nextWithHits(step) {
  const {counts} = search,
    here = state.doc.index;
  const others = state.choice ? [here] : counts.map((_, gap) => cycled(here + step * (gap + 1), counts.length));
  return others.find(index => counts[index] > 0);
}

/** A choice is mostly of an antecedent, so it starts at the last hit before its mention. */
function firstPlace(step) {
  if (state.choice)
    return Math.max(
      search.hits.findLastIndex(hit => hit.end <= state.choice.mention.start),
      0,
    );
  return step < 0 ? search.hits.length - 1 : 0;
}

function stepInHits(step) {
  let place = search.place < 0 ? firstPlace(step) : search.place + step;
  if (!search.hits[place]) {
    const next = nextWithHits(step);
    if (next === undefined) return;
    if (next !== state.doc.index) openDocument(next);
    place = step > 0 ? 0 : search.hits.length - 1;
  }
  search.place = place;
  markHits();
  showRange(rangeOfHit(search.hits[place]));
  aimAt(markable(currentHit()));
}
