#pragma once

#include "model/network/expression.hpp"

// How tightly UPPAAL's operators bind. Higher is tighter, and the comma has 0.

namespace taemu {

constexpr int assignment_tightness = 1;
constexpr int conditional_tightness = 2;
constexpr int unary_tightness = 15;

int tightness_of(BinaryOp op);

}  // namespace taemu
