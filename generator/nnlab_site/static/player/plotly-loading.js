// Loads a private copy of plotly.js, once, for the figures that need it.

/** @type {Json} */
let plotly = null;
/** @type {Promise<void> | null} */
let plotlyLoading = null;

/** Waits for a paint first, since parsing the bundle blocks the page. */
function loadPlotly() {
  plotlyLoading ??= nextPaint()
    .then(() => loadScript("plotly.js"))
    .then((script) => {
      if (!script.plotly) throw new Error("plotly.js is damaged");
      plotly = script.plotly;
    })
    .finally(() => (plotlyLoading = null));
  return plotlyLoading;
}
