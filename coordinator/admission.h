#pragma once

#include "coordinator/matrix_store.h"
#include "scheduler/specs.h"
#include "service/api.h"

namespace hcpa {

// Checks a request against the rules and the limits, fills in its ids, and returns its shape. It
// allocates nothing.
Shape admit_request(v1::JobRequest& request, MatrixStore& store);

// What the scheduler needs to know of a request that was admitted.
JobSpec spec_of(const v1::JobRequest& request, const Shape& shape);

// The most memory that verifying a job takes, beside its matrices.
double working_bytes(const JobSpec& job);

// Throws an InputError if the store has no such matrix.
OperandPtr operand(const std::string& id, MatrixStore& store);

}  // namespace hcpa
