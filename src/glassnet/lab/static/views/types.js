/**
 * What the lab sends. The modules of lab/views/ build these.
 *
 * @typedef {object} Pictures Bytes in base64. In a signed picture, 128 is zero.
 * @property {number} count
 * @property {number} height
 * @property {number} width
 * @property {number} channels
 * @property {boolean} signed
 * @property {string} data
 *
 * @typedef {{lines: [source: number, neuron: number, weight: number][], scale: number}} Edges
 *
 * @typedef {object} Column
 * @property {"picture" | "inputs" | "neurons" | "filters" | "sums"} kind
 * @property {number} layer its position in the network, or -1 for the input
 * @property {number} size
 * @property {number} shown how many of them are drawn
 * @property {number[]} shape
 * @property {string} activation
 * @property {string[]} names of its first neurons, or of all
 * @property {number[]} sources the places of the columns that feed it
 * @property {Edges | null} edges from the column before
 * @property {Pictures | null} tiles each neuron's weights
 * @property {Pictures | null} planes each neuron's activation over a plane of two inputs
 * @property {[dark: number, lit: number][]} [ranges] to draw each neuron against its own
 * @property {string} [heading] in place of its place and make-up
 * @property {boolean} [blamed] whether it shows gradients in place of activations and weights
 *
 * @typedef {{columns: Column[]}} Diagram
 * @typedef {{picture: Pictures | null, values: number[][], maps: (Pictures | null)[]}} Activity
 * @typedef {[layer: number, number: number]} Neuron
 *
 * @typedef {object} Look What the network makes of the current input.
 * @property {Activity} activity
 * @property {string} answer
 * @property {string} answerAllOn what it would be with no neuron off
 * @property {number | null} confidence
 * @property {boolean} unfamiliar
 * @property {boolean} blank
 * @property {string[]} values one for each field of the form
 * @property {{sentence: string, levels: Record<string, number>, strokes: Pictures} | null} parts
 *   what a network with named neurons finds, and the strokes that fire
 * @property {number | null} row which of the examples it is
 * @property {string | null} truth
 * @property {string[]} notes on how it was understood
 *
 * @typedef {{sizes: number[], activation: string, learning_rate: number, epochs: number}} Settings
 * @typedef {[epochs: number, loss: number | null, score: number | null]} Point
 * @typedef {{settings: Settings, filters: number[], points: Point[], score: number | null}} Curves
 * @typedef {{name: string, kind: "number" | "date" | "text" | "sentence" | "category", categories: string[]}} Field
 *
 * @typedef {object} State
 * @property {string} workspace
 * @property {string} name
 * @property {string} noun what the examples are called
 * @property {Record<string, string>} words for answers that are mere bits
 * @property {number} examples
 * @property {boolean} tested whether the score is on examples that were not learned from
 * @property {boolean} trainable
 * @property {{layers: number, neurons: number, epochs: number}} limits
 * @property {string[]} activations
 * @property {"untrained" | "starting" | "running" | "pausing" | "paused" | "testing" | "finished" | "failed"} status
 * @property {string} problem
 * @property {boolean} stale whether its page now has other examples than it learns from
 * @property {string} basis changes when it takes other examples
 * @property {string[]} notes on how training went
 * @property {string} pace
 * @property {number} restarts
 * @property {number} epochs
 * @property {number} learned the epochs behind the run's newest weights
 * @property {number | null} frame where the user has scrubbed to, if not the end
 * @property {number} frames
 * @property {Curves} run
 * @property {Curves[]} earlier runs, the latest first
 * @property {string} metric
 * @property {number | null} score
 * @property {number | null} scoreAllOn
 * @property {boolean} scoring whether those are still to come
 * @property {{score: number} | null} heldOut
 * @property {string[]} verdict that score, in the sentences that `glassnet train` prints
 * @property {string} split how the examples were parted for scoring
 * @property {Neuron[]} off
 * @property {number} parameters
 * @property {"class" | "bits" | "number"} decoder
 * @property {Field[]} form
 * @property {boolean} drawable
 * @property {string[]} formats to which its kind of input exports
 * @property {Diagram} diagram
 * @property {Look} look
 * @property {any} details what only one page shows
 *
 * @typedef {{row: number, values: string[], truth: string, answer: string}} Example
 * @typedef {{pictures: Pictures | null, items: Example[]}} Examples
 */

export {};
