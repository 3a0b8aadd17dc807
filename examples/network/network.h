/* The code under test: a small classifier in f32. Each row of x goes through a matmul and a layer
 * norm, and the loss is the mean softmax cross-entropy. */
#ifndef NETWORK_H
#define NETWORK_H

#include <stddef.h>
#include <stdint.h>

enum { FEATURES = 6, CLASSES = 4 };

/* The float inputs, or their gradients. */
typedef struct tensors {
    float *weights;     /* [FEATURES][CLASSES] */
    float *gain, *bias; /* [CLASSES] */
    float *x;           /* [rows][FEATURES] */
} tensors;

/* Faults that can be switched on, to show that the check finds them. */
typedef enum fault { NO_FAULT, VARIANCE_TAKEN_AS_CONSTANT, BIAS_FROM_LAST_ROW_ONLY } fault;

float network_loss(tensors in, const int32_t *labels, size_t rows);

/* Adds to `gradients`. */
void network_backward(tensors gradients, float d_loss, tensors in, const int32_t *labels,
                      size_t rows, fault planted);

#endif
