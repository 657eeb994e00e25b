#pragma once

#include "frontend/uppaal/builder.hpp"

namespace taemu::uppaal {

/// Checks a function, adds it to the network and declares its name.
void declare_function(Builder& builder, Scope& scope, const syntax::Function& function);

/// The type of a parameter of a function or a template.
Qualified resolve_parameter(Builder& builder, const Scope& scope, const syntax::Parameter& parameter);

}  // namespace taemu::uppaal
