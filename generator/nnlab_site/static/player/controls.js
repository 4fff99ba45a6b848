// A figure's native inputs, and the position that they stand for.

const PLAY_MILLISECONDS = 5000;
const LONGEST_FRAME = 400;

/**
 * The index of a value, or of the nearest one if the control does not have it.
 * @param {Control} control
 * @param {Value} wanted
 */
function findValue({ values, texts, start }, wanted) {
  const text = String(wanted).toLowerCase();
  const named = texts.includes(`${wanted}`)
    ? texts.indexOf(`${wanted}`)
    : texts.findIndex((option) => option.toLowerCase() === text);
  if (named >= 0) return { index: named, exact: true };
  let [index, least] = [start, Infinity];
  values.forEach((value, at) => {
    const distance = Math.abs(Number(value) - Number(text || NaN));
    if (distance < least) [index, least] = [at, distance];
  });
  return { index, exact: least <= 1e-9 * Math.abs(Number(text)) };
}

/**
 * The number of a combination of settings, as the generator counts them.
 * @param {Setting[]} settings
 */
function combinationOf(settings) {
  return settings.reduce((at, { control, index }) => at * control.values.length + index, 0);
}

class ControlPanel {
  /** For each control, its slider or its radio buttons. */
  #inputs;
  /** For each control, the index of its value. */
  #position;
  #playButton;
  #onChange;
  /** Which control the play button moves. */
  #played;
  /** Each press of play or pause ends the loop that the one before it started. */
  #playback = 0;

  /**
   * @param {HTMLElement} root
   * @param {Control[]} controls
   * @param {() => Promise<void>} onChange resolves once the new position is drawn
   */
  constructor(root, controls, onChange) {
    const inputs = [...root.querySelectorAll("input")];
    this.#inputs = controls.map(({ name }) => inputs.filter((input) => input.name === name));
    this.#onChange = onChange;
    this.controls = controls;
    this.#position = controls.map((control) => control.start);
    this.#playButton = root.querySelector(".nnlab-play");
    const played = root.querySelector(".nnlab-scrubber input")?.getAttribute("name");
    this.#played = this.#find(played);

    root.addEventListener("input", ({ target }) => {
      const { name, value } = /** @type {HTMLInputElement} */ (target);
      const at = this.#find(name);
      if (at < 0) return;
      if (at === this.#played) this.pause();
      this.#place(at, Number(value));
      onChange();
    });
    root.addEventListener("submit", (event) => event.preventDefault());
    this.#playButton?.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    for (const button of root.querySelectorAll("[data-move]")) {
      button.addEventListener("click", () => this.#step(Number(button.getAttribute("data-move"))));
    }
  }

  get playing() {
    return this.#playButton?.getAttribute("aria-pressed") === "true";
  }

  /** @returns {Setting[]} */
  get settings() {
    return this.controls.map((control, at) => ({ control, index: this.#position[at] }));
  }

  /** Each control's label and value, as a reader sees them. */
  get phrases() {
    return this.settings.map(({ control, index }) => `${control.label} ${control.captions[index]}`);
  }

  get hasMoved() {
    return this.settings.some(({ control, index }) => index !== control.start);
  }

  /** The settings that are one notch of one control away. */
  get neighbours() {
    const { settings } = this;
    return settings.flatMap(({ control, index }, at) =>
      [index - 1, index + 1]
        .filter((next) => next in control.values)
        .map((next) => settings.with(at, { control, index: next })),
    );
  }

  /** Goes to what the inputs say, since they may have moved before the player came. */
  followInputs() {
    this.#inputs.forEach((inputs, at) => {
      this.#place(at, Number((inputs.find((input) => input.checked) ?? inputs[0]).value));
    });
  }

  reset() {
    this.controls.forEach(({ start }, at) => this.#place(at, start));
  }

  /**
   * @param {Record<string, Value>} values
   * @returns {string[]} what the reader should know of values that the figure does not have
   */
  moveTo(values) {
    this.pause();
    return Object.entries(values).flatMap(([name, wanted]) => {
      const at = this.#find(name);
      if (at < 0) return `This figure has no control “${name}”.`;
      const { index, exact } = findValue(this.controls[at], wanted);
      this.#place(at, index);
      const { label, texts } = this.controls[at];
      return exact ? [] : `${label} ${wanted} is not in this figure. Showing ${texts[index]}.`;
    });
  }

  async play() {
    const playback = ++this.#playback;
    const at = this.#played;
    const count = this.controls[at].values.length;
    const interval = Math.min(PLAY_MILLISECONDS / count, LONGEST_FRAME);
    this.#playButton?.setAttribute("aria-pressed", "true");
    for (let index = (this.#position[at] + 1) % count; index < count; index++) {
      this.#place(at, index);
      await Promise.all([this.#onChange(), delay(interval)]);
      if (playback !== this.#playback) return;
    }
    this.pause();
  }

  pause() {
    this.#playback++;
    if (this.playing) this.#playButton?.setAttribute("aria-pressed", "false");
  }

  /** @param {number} notches */
  #step(notches) {
    const at = this.#played;
    this.pause();
    this.#place(at, clamp(this.#position[at] + notches, 0, this.controls[at].values.length - 1));
    this.#onChange();
  }

  /** @param {unknown} name */
  #find(name) {
    return this.controls.findIndex((control) => control.name === name);
  }

  /**
   * @param {number} at which control
   * @param {number} index which of its values
   */
  #place(at, index) {
    this.#position[at] = index;
    const inputs = this.#inputs[at];
    const [slider] = inputs;
    const text = this.controls[at].captions[index];
    if (slider.type === "radio") inputs[index].checked = true;
    else if (slider.getAttribute("aria-valuetext") !== text || slider.valueAsNumber !== index) {
      slider.valueAsNumber = index;
      slider.setAttribute("aria-valuetext", text);
      setText(/** @type {Element} */ (slider.previousElementSibling), text);
    }
  }
}
