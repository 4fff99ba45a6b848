// Lets a page's first figure start before the others, whose posters already show their state.

// So that the others do not wait long for one whose files are slow to come.
const LEAD_MILLISECONDS = 500;

/** @type {Promise<unknown> | null} */
let leadingStart = null;

/** @param {() => Promise<void>} start resolves once the figure is drawn, or has failed */
function startInTurn(start) {
  if (leadingStart) leadingStart.then(start);
  else {
    const lead = Promise.race([start().then(nextPaint), delay(LEAD_MILLISECONDS)]);
    leadingStart = lead.then(() => (leadingStart = null));
  }
}
