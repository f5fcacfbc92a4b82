// Opening a corpus, and one of its documents at a time. The address names the document.

const ROOM_FOR_TWO = "(min-width: 62rem)";
const pageTitle = document.title;

function drawCounts() {
  const {doc, corpus} = state,
    {errors, conll_f1: conllF1} = doc.view;
  const {entities, mentions, checked} = corpus.counts(doc.index);
  const figures = errors
    ? [`CoNLL F1 ${score(conllF1)}`, counted(errors.length, "error")]
    : [counted(entities, "entity", "entities"), counted(mentions, "mention"), checked && `${number(checked)} checked`];
  const counts = figures.filter(Boolean).join(" · ");
  const several = corpus.views.length > 1;
  byId("counts").textContent = several ? "" : counts;
  byId("pager").hidden = !several;
  byId("document-name").textContent = corpus.anchors[doc.index];
  byId("document-counts").textContent = counts;
  byId("document-place").textContent = `${number(doc.index + 1)} of ${number(corpus.views.length)}`;
}

function drawRewriteToggle() {
  byId("rewrite-toggle").hidden = !state.doc.view.rewrite;
  byId("rewrite-toggle").setAttribute("aria-pressed", state.rewriting);
}

function toggleRewrite() {
  const anchor = state.mention ?? (scrollY > 0 && firstMentionInView());
  state.rewriting = !state.rewriting;
  drawRewriteToggle();
  drawText();
  markHits();
  decorate(state.mention);
  if (anchor) keepInView(() => anchor.elements[0].scrollIntoView({block: "center"}));
}

function documentInAddress() {
  return Math.max(
    state.corpus.anchors.findIndex((_, index) => hashOf(index) === location.hash),
    0,
  );
}

function openDocument(index, {remember = false} = {}) {
  const {corpus} = state;
  Object.assign(state, {doc: corpus.doc(index), choice: null});
  selected = null;
  tell("");
  drawText();
  drawCounts();
  drawEntities();
  drawRewriteToggle();
  drawCorrectionTools();
  findHits();
  markDocument();
  pick(null);
  byId("unread").textContent = state.doc.view.notice ?? "";
  byId("unread").hidden = !state.doc.view.notice;
  byId("legend").hidden = !state.doc.mentions.some(mention => mention.certainty !== undefined);
  if (corpus.views.length === 1) return;
  document.title = `${corpus.anchors[index]} · ${pageTitle}`;
  const hasAddress = location.protocol !== "about:"; // a notebook's frame has none
  if (hasAddress && index !== documentInAddress())
    history[remember ? "pushState" : "replaceState"](null, "", hashOf(index));
}

function goToDocument(index, options) {
  openDocument(index, options);
  scrollTo(0, byId("reader").offsetTop);
}

function stepInDocuments(step) {
  const {length} = state.corpus.views;
  if (length > 1) goToDocument(cycled(state.doc.index + step, length));
}

/** Without `index`, at the document that the address names. */
function openCorpus(corpus, index) {
  state.corpus = corpus;
  index ??= documentInAddress();
  const asksForRewrite = Object.values(corpus.views[index].rewrite?.options ?? {}).includes(true);
  state.rewriting = asksForRewrite || matchMedia(ROOM_FOR_TWO).matches;
  byId("reader").hidden = false;
  countHits();
  openDocument(index);
  drawOverview();
  resetTour();
}

/** A file that was saved in the middle of the work opens there, unless the address names another document. */
function resumeWork() {
  const isNamed = location.hash !== "";
  tour.stop = savedStop();
  if (state.corpus.views.some(view => view.corrected)) toggleCorrecting();
  drawTour();
  if (tour.stop && (!isNamed || tour.stop.doc === state.doc)) pick(tour.stop);
}
