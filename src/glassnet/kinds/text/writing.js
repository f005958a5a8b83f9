const TOKENS = new Map(classes.map((letter, token) => [letter, token]));
const [SINGLE, DOUBLE] = [["'", "\u2019", "\u2018"], ['"', "\u201d", "\u201c"]];
const alike = (letter) => [SINGLE, DOUBLE].find((quotes) => quotes.includes(letter)) ?? [];

/** A letter that the model lacks is read as one like it, or else left out. */
function inputsFrom(prompt) {
  if (typeof prompt !== "string") throw new Error("A prompt is a text.");
  const tokens = [...prompt.replace(/\r\n?/g, "\n").normalize()]
    .map((letter) => [letter, letter.toLowerCase(), letter.toUpperCase(), ...alike(letter)])
    .map((forms) => TOKENS.get(forms.find((form) => TOKENS.has(form))))
    .filter((token) => token !== undefined);
  return encoder.is_list || !tokens.length ? [0, ...tokens] : tokens;
}

/** Gives a list of samples. Each is the prompt, and up to `length` letters more. */
export function generate(prompt = "", { temperature = 0.8, count, length, seed } = {}) {
  if (!(temperature >= 0)) throw new Error("The temperature must be 0 or more, such as 0.8.");
  const random = seed === undefined ? Math.random : seeded(seed);
  return Array.from({ length: count ?? (encoder.is_list ? 10 : 1) }, () => {
    const read = reader();
    let [text, tokens] = [prompt, inputsFrom(prompt)];
    for (let left = length ?? (encoder.is_list ? 100 : 400); left > 0; left--) {
      tokens = [drawn(read(tokens), temperature, random())];
      if (encoder.is_list && tokens[0] === 0) break;
      text += classes[tokens[0]];
    }
    return text;
  });
}

function drawn(chances, temperature, luck) {
  const top = chances.reduce((a, b) => Math.max(a, b));
  const tempered = shares(chances.map((p) => (p === top ? 1 : (p / top) ** (1 / temperature))));
  let total = 0;
  const token = tempered.findIndex((share) => (total += share) > luck);
  return token < 0 ? chances.indexOf(top) : token;
}

/** Evenly spaced whole numbers, scrambled. */
function seeded(seed) {
  const scrambled = (n) => {
    const half = Math.imul(n ^ (n >>> 16), 0x7feb352d);
    const whole = Math.imul(half ^ (half >>> 15), 0x846ca68b);
    return (whole ^ (whole >>> 16)) >>> 0;
  };
  let state = scrambled(seed);
  return () => scrambled((state = (state + 0x9e3779b9) | 0)) / 2 ** 32;
}

/**
 * Gives a function from more tokens to the chances of the next. It keeps attention's keys and
 * values. When the context is full it drops the first half, and reads the other half again.
 */
function reader() {
  const half = encoder.context >> 1;
  let [text, done, kept] = [[], 0, []];
  return (tokens) => {
    text = text.concat(tokens);
    const excess = text.length - encoder.context;
    if (excess > 0) [text, done, kept] = [text.slice(Math.ceil(excess / half) * half), 0, []];
    let values;
    while (done < text.length) {
      values = [text.slice(0, ++done)];
      for (const [i, layer] of layers.entries()) {
        const inputs = layer.inputs.map((n) => values[n]);
        const sums = AT_ONE_PLACE[layer.kind](layer, ...inputs, (kept[i] ??= []));
        values.push(ACTIVATIONS[layer.activation](sums));
      }
    }
    return values.at(-1);
  };
}

const AT_ONE_PLACE = {
  embedding({ weights, biases, span, gain }, text) {
    const sums = Float64Array.from(biases);
    for (const [back, token] of text.slice(-span).reverse().entries()) {
      accumulate(sums, [gain], 0, 1, weights, (back * classes.length + token) * sums.length);
    }
    return sums;
  },
  "rms-norm"({ weights, biases, epsilon }, x) {
    const size = Math.sqrt(x.reduce((sum, value) => sum + value * value, 0) / x.length + epsilon);
    return x.map((value, i) => (value / size) * weights[i] + biases[i]);
  },
  conv: (layer, x) => LAYERS.dense(layer, x),
  add: (...all) => LAYERS.add(...all),
  /** `places` has the queries, keys and values so far. Queries and keys are turned by place. */
  attention({ heads, slowest }, x, places) {
    const [width, half, own] = [x.length / 3, x.length / 6 / heads, x.slice()];
    for (let i = 0; i < half; i++) {
      const angle = places.length * slowest ** (-i / half);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (let at = i; at < 2 * width; at += 2 * half) {
        own[at] = x[at] * cos - x[at + half] * sin;
        own[at + half] = x[at] * sin + x[at + half] * cos;
      }
    }
    places.push(own);
    const gathered = new Float64Array(width);
    for (let start = 0; start < width; start += width / heads) {
      const head = gathered.subarray(start, start + width / heads);
      const scores = places.map((place) => {
        let sum = 0;
        for (let i = start; i < start + head.length; i++) sum += own[i] * place[width + i];
        return sum / Math.sqrt(head.length);
      });
      const weights = ACTIVATIONS.softmax(scores);
      places.forEach((place, i) => accumulate(head, weights, i, 1, place, 2 * width + start));
    }
    return gathered;
  },
};
