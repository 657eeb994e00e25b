#pragma once

#include <string>

// Small models around the part that a test is about.

namespace taemu::testing {

inline const std::string common_declarations = R"(
int n; bool b; clock x, y, z[3]; chan c, cs[3]; int a[3]; const int K = 2;
typedef scalar[3] set_t; set_t s; typedef struct { int f; bool g; } pair_t; pair_t r;
)";

/// A model with the common declarations, these, and one edge.
inline std::string edge(const std::string& labels, const std::string& declarations = "",
                        const std::string& invariant = "true") {
  return common_declarations + declarations + "\nprocess P() { state here {" + invariant +
         "}; init here; trans here -> here {" + labels + "}; }\nsystem P;";
}

inline std::string globals(const std::string& declarations) { return edge("", declarations); }
inline std::string invariant(const std::string& text) { return edge("", "", text); }

/// A template `T` with these parameters, followed by `rest`.
inline std::string with_parameters(const std::string& parameters, const std::string& rest) {
  return common_declarations + "process T(" + parameters + ") { state here; init here; }\n" + rest;
}

/// A template with the location `l`, the branch points `p` and `q`, and these edges.
inline std::string branching(const std::string& edges) {
  return "int n; process P() { state l, k; branchpoint p, q; init l; trans " + edges + "; } system P;";
}

/// An XML model with more children for its template, and for its root.
inline std::string xml(const std::string& in_template, const std::string& in_root = "") {
  return R"(<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'flat-1_2.dtd'>
<nta><declaration>int n; clock x; chan c; // µ</declaration>
<template><name>P</name><location id="id0"/><init ref="id0"/>)" +
         in_template + "</template><system>system P;</system>" + in_root + "</nta>";
}

inline std::string xml_edge(const std::string& children) {
  return xml(R"(<transition><source ref="id0"/><target ref="id0"/>)" + children + "</transition>");
}

inline std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace taemu::testing
