import { create, find } from "../../web/dom.js";
import { recall, remember } from "../../web/storage.js";
import { presets, type Settings, stallEveryMs } from "./settings.js";

interface Slider {
  key: keyof Settings;
  name: string;
  hint: string;
  unit: string;
  /** The values that it can take. */
  stops: number[];
}

function upTo(most: number, step: number): number[] {
  return Array.from({ length: most / step + 1 }, (_, index) => index * step);
}

const sliders: Slider[] = [
  { key: "latencyMs", name: "Latency", hint: "One way", unit: "ms", stops: upTo(400, 5) },
  { key: "jitterMs", name: "Jitter", hint: "Earlier or later, at random", unit: "ms", stops: upTo(150, 5) },
  {
    key: "stallMs",
    name: "Stalls",
    hint: `Silence, about every ${stallEveryMs / 1000} seconds`,
    unit: "ms",
    stops: upTo(1000, 50),
  },
  {
    key: "sendRate",
    name: "Send rate",
    hint: "Of the server's 60 frames",
    unit: "a second",
    stops: [6, 10, 12, 15, 20, 30, 60],
  },
  {
    key: "delayMs",
    name: "Fixed delay",
    hint: "For interpolate and spline",
    unit: "ms",
    stops: upTo(400, 10),
  },
];

/** The settings from before a reload, or else the first that a visitor sees. */
export function rememberedSettings(): Settings {
  const settings = { ...presets["Busy Wi-Fi"] };
  for (const { key, stops } of sliders) {
    settings[key] = stops.find((stop) => `${stop}` === recall(`lab.${key}`)) ?? settings[key];
  }
  return settings;
}

/** Adds a button for each choice. Returns a function that shows which one is chosen. */
export function addChoices<T>(
  selector: string,
  choices: Record<string, T>,
  onChoose: (choice: T, name: string) => void,
): (isChosen: (choice: T) => boolean) => void {
  const buttons = Object.entries(choices).map(([name, choice]) => {
    const button = create("button", name);
    button.addEventListener("click", () => onChoose(choice, name));
    find(selector).append(button);
    return { button, choice };
  });
  return (isChosen) => {
    for (const { button, choice } of buttons) button.setAttribute("aria-pressed", String(isChosen(choice)));
  };
}

/** Returns a function that sets the slider from the settings. */
function addSlider(slider: Slider, onSlide: (value: number) => void): (settings: Settings) => void {
  const { key, name, hint, unit, stops } = slider;
  const input = Object.assign(create("input"), { id: key, type: "range", max: String(stops.length - 1) });
  input.addEventListener("input", () => onSlide(stops[input.valueAsNumber] as number));
  const reading = create("span");
  const row = Object.assign(create("div"), { className: "slider" });
  row.append(Object.assign(create("label", name), { htmlFor: key }), reading, input, create("small", hint));
  find("#sliders").append(row);

  return (settings) => {
    input.valueAsNumber = stops.indexOf(settings[key]);
    reading.textContent = `${settings[key]} ${unit}`;
    input.setAttribute("aria-valuetext", reading.textContent);
  };
}

/** Adds the presets and the sliders, and keeps them in agreement. */
export function addNetworkControls(initial: Settings, onChange: (settings: Settings) => void): void {
  let current = initial;
  const showPreset = addChoices<Settings>("#presets", presets, change);
  const showSliders = sliders.map((slider) =>
    addSlider(slider, (value) => change({ ...current, [slider.key]: value })),
  );

  function show(): void {
    showPreset((preset) => sliders.every(({ key }) => preset[key] === current[key]));
    for (const showSlider of showSliders) showSlider(current);
  }

  function change(settings: Settings): void {
    current = settings;
    for (const { key } of sliders) remember(`lab.${key}`, `${settings[key]}`);
    show();
    onChange(settings);
  }

  show();
}
