// Dark mode for a picture on light paper. Each colour keeps its hue, and its luminance is mirrored so that
// any two colours keep the contrast between them, as WCAG measures it. Embedded images stay as they are.

const PAINTS = ["fill", "stroke", "stop-color"];
const NIGHT_PAPER = "#13161c";
const FLARE = 0.05;
const NIGHT_SATURATION = 0.42; // the share left to dark fills, which would otherwise glow

const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
const isColour = (paint) => /^#[0-9a-f]{6}$/i.test(paint);
const isDark = (colour) => luminance(channelsOf(colour)) < 0.18;

function luminance(channels) {
  const [red, green, blue] = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

const nightColours = new Map([["#ffffff", NIGHT_PAPER]]);

function atNight(colour) {
  if (!nightColours.has(colour)) nightColours.set(colour, mirrored(channelsOf(colour)));
  return nightColours.get(colour);
}

function mirrored(channels) {
  const wanted = ((1 + FLARE) * (luminance(channelsOf(NIGHT_PAPER)) + FLARE)) / (luminance(channels) + FLARE) - FLARE;
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  const own = most === least ? 0 : (most - least) / (1 - Math.abs(most + least - 1));
  const saturation = wanted < 0.1 ? own * NIGHT_SATURATION : own;
  const withLightness = (lightness) => {
    const chroma = saturation * (1 - Math.abs(2 * lightness - 1));
    return channels.map((channel) => lightness + chroma * ((channel - least) / (most - least || 1) - 0.5));
  };
  let lightness = 0.5;
  for (let step = 0.25; step > 0.0005; step /= 2) {
    lightness += luminance(withLightness(lightness)) < wanted ? step : -step;
  }
  return `#${withLightness(lightness).map((c) => Math.round(c * 255).toString(16).padStart(2, "0")).join("")}`;
}

function turnToNight(svg) {
  if (!svg.hasAttribute("fill")) svg.setAttribute("fill", "#000000"); // what text has if it says nothing
  for (const element of [svg, ...svg.querySelectorAll(PAINTS.map((name) => `[${name}]`).join())]) {
    for (const name of PAINTS) {
      const paint = element.getAttribute(name);
      if (isColour(paint)) element.setAttribute(name, atNight(paint));
    }
  }
}
