const CLASSES = classes;
const network = (inputs) => Array.from(forward(Float64Array.from(inputs)));
const placeOfLargest = (values) => values.indexOf(Math.max(...values));
const floatsAt = (numbers, start, count) => numbers.slice(start, start + count);
const listen = () => {};

$code
