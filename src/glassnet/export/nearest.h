scratch->distance = 1e30f;
for (size_t k = 0; k < ${classes}; k++) {
    float sum = 0.0f;
    for (size_t i = 0; i < ${inputs}; i++) {
        float gap = ${input} - ${NAME}_FLOAT(${name}_centres[k][i]);
        sum += gap * gap;
    }
    scratch->distance = fminf(scratch->distance, sqrtf(sum));
}
scratch->unfamiliar = scratch->distance > (float)${NAME}_REACH;
