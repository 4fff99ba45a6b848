// Small helpers for the page.

const ASSETS = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/**
 * An element that the generator's templates are known to hold.
 * @param {ParentNode} parent
 * @param {string} selector
 */
function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** @param {string} html one element, from the generator's templates */
function parseElement(html) {
  const template = create("template", { innerHTML: html });
  return /** @type {HTMLElement} */ (document.adoptNode(template.content.children[0]));
}

/**
 * Writes text only if it differs, and into the same node, which spares the browser much layout.
 * @param {Node} node
 * @param {string} text
 */
function setText(node, text) {
  if (node.textContent === text) return;
  const { firstChild, lastChild } = node;
  // An emptied element has to lose its node to count as `:empty`.
  if (text && firstChild instanceof Text && firstChild === lastChild) firstChild.data = text;
  else node.textContent = text;
}

/**
 * Runs a classic script: unlike `fetch` and modules, that works from file:// too.
 * @param {string} path beside the player's own script
 * @returns {Promise<HTMLScriptElement>}
 */
function loadScript(path) {
  return new Promise((resolve, reject) => {
    const script = create("script", { src: new URL(path, ASSETS).href });
    script.onload = script.onerror = (/** @type {Event | string} */ event) => {
      script.remove();
      if (event instanceof Event && event.type === "load") resolve(script);
      else reject(new Error(`${path} could not be loaded`));
    };
    document.head.append(script);
  });
}

/** @param {number} milliseconds */
function delay(milliseconds) {
  return new Promise((done) => setTimeout(done, milliseconds));
}

/** Resolves after the next frame, or at once in a hidden page, which has none. */
async function nextPaint() {
  if (!document.hidden) await new Promise(requestAnimationFrame).then(() => delay(0));
}

/** @param {HTMLCanvasElement} canvas */
function penFor(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {unknown} error */
function causeOf(error) {
  return error instanceof Error ? error.message : error;
}
