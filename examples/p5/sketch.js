// Draw a digit, and the network in digits.js reads it.
let pad;
let message;
let hasInk = false;

function setup() {
  pad = createCanvas(280, 280).style("touch-action", "none"); // so that a finger draws
  message = createP();
  createButton("Clear").mousePressed(startAgain);
  startAgain();
}

function startAgain() {
  background(0);
  hasInk = false;
  message.html("Draw a digit.");
}

function mouseDragged() {
  if (mouseX < 0 || mouseX > width || mouseY < 0 || mouseY > height) return;
  stroke(255);
  strokeWeight(20);
  line(pmouseX, pmouseY, mouseX, mouseY);
  hasInk = true;
}

function mouseReleased() {
  if (!hasInk) return;
  const digit = digitsModel.predict(pad);
  const confidence = max(digitsModel.probabilities(pad));
  message.html(`I see a ${digit}, and I am ${round(100 * confidence)}% sure.`);
}
