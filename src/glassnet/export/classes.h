size_t best = 0;
for (size_t k = 0; k < ${NAME}_OUTPUTS; k++) {
    if (probabilities[k] > probabilities[best]) best = k;
}
$if is_softmax
float largest = probabilities[best];
$end
float total = 0.0f;
for (size_t k = 0; k < ${NAME}_OUTPUTS; k++) {
$if is_softmax
    probabilities[k] = expf(probabilities[k] - largest);
$end
    total += probabilities[k];
}
for (size_t k = 0; k < ${NAME}_OUTPUTS; k++) {
    probabilities[k] /= total;
}
return (int)best;
