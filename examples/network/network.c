#include "network.h"

#include <math.h>

static const float variance_floor = 1e-5f;

/* What the forward pass of one row leaves for the backward pass. */
typedef struct activations {
    float normal[CLASSES], inverse_deviation;
    float log_probability[CLASSES];
} activations;

static void matmul(float *h, const float *x, const float *weights) {
    for (size_t j = 0; j < CLASSES; j++) {
        h[j] = 0;
        for (size_t k = 0; k < FEATURES; k++) h[j] += x[k] * weights[k * CLASSES + j];
    }
}

static void normalise(activations *a, const float *h) {
    float mean = 0, variance = 0;
    for (size_t j = 0; j < CLASSES; j++) mean += h[j] / CLASSES;
    for (size_t j = 0; j < CLASSES; j++) variance += (h[j] - mean) * (h[j] - mean) / CLASSES;
    a->inverse_deviation = 1 / sqrtf(variance + variance_floor);
    for (size_t j = 0; j < CLASSES; j++) a->normal[j] = (h[j] - mean) * a->inverse_deviation;
}

static void log_softmax(float *out, const float *logits) {
    float top = logits[0], total = 0;
    for (size_t j = 1; j < CLASSES; j++) top = fmaxf(top, logits[j]);
    for (size_t j = 0; j < CLASSES; j++) total += expf(logits[j] - top);
    for (size_t j = 0; j < CLASSES; j++) out[j] = logits[j] - top - logf(total);
}

static activations forward_row(tensors in, size_t row) {
    activations a;
    float h[CLASSES], logits[CLASSES];
    matmul(h, in.x + row * FEATURES, in.weights);
    normalise(&a, h);
    for (size_t j = 0; j < CLASSES; j++) logits[j] = a.normal[j] * in.gain[j] + in.bias[j];
    log_softmax(a.log_probability, logits);
    return a;
}

float network_loss(tensors in, const int32_t *labels, size_t rows) {
    float loss = 0;
    for (size_t row = 0; row < rows; row++) {
        const activations a = forward_row(in, row);
        loss -= a.log_probability[labels[row]];
    }
    return loss / (float)rows;
}

static void normalise_backward(float *d_h, const float *d_normal, const activations *a,
                               fault planted) {
    float through_mean = 0, through_variance = 0;
    for (size_t j = 0; j < CLASSES; j++) {
        through_mean += d_normal[j] / CLASSES;
        through_variance += d_normal[j] * a->normal[j] / CLASSES;
    }
    if (planted == VARIANCE_TAKEN_AS_CONSTANT) through_variance = 0;
    for (size_t j = 0; j < CLASSES; j++)
        d_h[j] =
            (d_normal[j] - through_mean - a->normal[j] * through_variance) * a->inverse_deviation;
}

static void matmul_backward(tensors gradients, const float *d_h, tensors in, size_t row) {
    for (size_t k = 0; k < FEATURES; k++) {
        for (size_t j = 0; j < CLASSES; j++) {
            gradients.weights[k * CLASSES + j] += d_h[j] * in.x[row * FEATURES + k];
            gradients.x[row * FEATURES + k] += d_h[j] * in.weights[k * CLASSES + j];
        }
    }
}

void network_backward(tensors gradients, float d_loss, tensors in, const int32_t *labels,
                      size_t rows, fault planted) {
    for (size_t row = 0; row < rows; row++) {
        const activations a = forward_row(in, row);
        float d_normal[CLASSES], d_h[CLASSES];
        for (int32_t j = 0; j < CLASSES; j++) {
            const float wanted = j == labels[row] ? 1 : 0;
            const float d_logit = (expf(a.log_probability[j]) - wanted) * d_loss / (float)rows;
            if (planted == BIAS_FROM_LAST_ROW_ONLY) gradients.bias[j] = 0;
            gradients.bias[j] += d_logit;
            gradients.gain[j] += d_logit * a.normal[j];
            d_normal[j] = d_logit * in.gain[j];
        }
        normalise_backward(d_h, d_normal, &a, planted);
        matmul_backward(gradients, d_h, in, row);
    }
}
