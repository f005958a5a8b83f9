/**
 * What lab/pages/microbit.py sends.
 * @typedef {{name: string, label: string, meaning: string}} Place
 * @typedef {{name: string, title: string, modes: string[], problem: string}} Network
 * @typedef {object} Layout
 * @property {"neurons" | "switches" | "rows" | "pictures"} program
 * @property {Place[][]} layers
 * @property {[sender: string, receiver: string][]} wires
 * @property {boolean} learns
 * @property {boolean} seven_segment
 * @property {string[]} columns
 * @property {boolean} drawable
 * @property {string[]} steps
 * @property {string[]} notes
 *
 * @typedef {{plugged: boolean, pixels: string, text: string}} Look
 * @typedef {[sender: string, receiver: string, fate: "new" | "repeat" | "lost"]} Packet
 * @typedef {object} Moment
 * @property {number} time of the boards, in milliseconds
 * @property {Record<string, Look>} boards
 * @property {Packet[]} packets since the moment before
 * @property {number} sent
 * @property {number} collided
 * @property {string[]} serial
 * @property {string} progress of boards that learn
 * @property {string} symbol what seven output boards spell, or "?"
 */
export {};
