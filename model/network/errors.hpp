#pragma once

#include <stdexcept>
#include <string>

#include "model/network/origin.hpp"

namespace taemu {

/// Something in the model, and where it was written.
class ModelError : public std::runtime_error {
 public:
  ModelError(const std::string& message, Origin where) : std::runtime_error(message), origin(where) {}

  Origin origin;
};

/// What UPPAAL aborts on, such as a bad index. In a run it becomes a fault or a warning.
class EvaluationError : public ModelError {
 public:
  using ModelError::ModelError;
};

/// The model is past one of taemu's stated limits, or cannot be run as asked. That is bad input.
class Refusal : public ModelError {
 public:
  using ModelError::ModelError;
};

}  // namespace taemu
