// A walk over all documents: through the errors on a score page, or else through the links, lowest confidence first.

// `stop` is the one that was visited last. `ranked` has removed ones too, so that corrections need no new sorting.
const tour = {stop: null, ranked: null};

const inCorpusOrder = (a, b) => a.doc.index - b.doc.index || inTextOrder(a, b);

const ERROR_TOUR = {
  next: "Next error ›",
  previous: "Previous error",
  finished: "No errors",
  order: inCorpusOrder,
  // An error that both sides show is visited in the response.
  isStop: mention => shownErrors(mention).some(error => mention.side === RESPONSE || !error.in_response),
  isDue: () => true,
  here: () => state.mention ?? {doc: state.doc, start: -1, end: 0, side: KEY},
};

const DOUBT_TOUR = {
  next: "Lowest confidence ›",
  previous: "Previous link",
  finished: "All checked",
  order: (a, b) => a.certainty - b.certainty || inCorpusOrder(a, b),
  isStop: mention => mention.certainty < 1 && !mention.twin,
  isDue: mention => !mention.checked,
  here: () => tour.stop ?? {certainty: -1},
};

const tourKind = () => (state.corpus.report ? ERROR_TOUR : DOUBT_TOUR);

function allStops() {
  const {isStop, order} = tourKind();
  tour.ranked ??= state.corpus.docs.flatMap(doc => doc.known.filter(isStop)).sort(order);
  return tour.ranked.filter(stop => stop.present);
}

function stopsUpToHere() {
  return tour.stop ? allStops().filter(stop => tourKind().order(stop, tour.stop) <= 0) : [];
}

/** Past either end, goes on from the other. */
function stepInTour(step) {
  if (byId("tour").hidden) return;
  const {order, isDue, here, finished} = tourKind();
  const due = allStops().filter(isDue);
  if (step < 0) due.reverse();
  const stop = due.find(other => step * order(other, here()) > 0) ?? due[0];
  if (stop) visit(stop);
  else byId("tour-count").textContent = finished;
}

function visit(stop) {
  tour.stop = stop;
  state.trail = [];
  drawTour();
  pick(stop);
}

function drawTour() {
  byId("tour-count").textContent = tour.stop ? `${number(stopsUpToHere().length)} of ${number(allStops().length)}` : "";
}

function resetTour() {
  const {report, views} = state.corpus;
  const isDoubted = mark => Math.min(mark.certainty ?? 1, mark.confidence ?? 1, mark.split_confidence ?? 1) < 1;
  Object.assign(tour, {stop: null, ranked: null});
  byId("tour").hidden = !report && !views.some(view => view.unlinked?.length || view.marks.some(isDoubted));
  byId("next-stop").textContent = tourKind().next;
  byId("previous-stop").setAttribute("aria-label", tourKind().previous);
  drawTour();
}

/** Where the reader stood when the file was saved, or null. */
function savedStop() {
  const index = state.corpus.views.findIndex(view => marksOf(view).some(mark => mark.last_stop));
  return index < 0 ? null : state.corpus.doc(index).mentions.find(mention => mention.mark.last_stop);
}
