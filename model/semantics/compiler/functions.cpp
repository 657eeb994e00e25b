// Calls, statements and loops.

#include "model/semantics/compiler/expression_compiler.hpp"

namespace taemu {

using jit::Condition;
using jit::Operation;

void ExpressionCompiler::push(const Call& node, ExprId /*id*/) {
  const Function& function = network_.functions[node.function];
  const auto [routine, frame_size] = compiled(node.function);
  stack_.spill();
  spend(1);
  // The frame is reserved first, so that calls among the arguments go above it.
  const std::int32_t frame = stack_.reserve(frame_size);
  for (std::size_t i = 0; i < node.arguments.size(); ++i) {
    const Symbol& parameter = network_.symbols[function.parameters[i]];
    const jit::Memory slot = frame_cell(frame + parameter.first);
    if (const auto* expression = std::get_if<ExprId>(&node.arguments[i])) {
      push(*expression);
      fit(parameter.type);
      out_.move(slot, stack_.pop());
    } else if (parameter.storage == Symbol::Storage::reference) {
      push_pointer(std::get<Place>(node.arguments[i]));
      out_.move(slot, stack_.pop());
    } else {
      out_.load_address(stack_.push_register(), slot);
      push_pointer(std::get<Place>(node.arguments[i]));
      copy(parameter.type, true);
    }
  }
  out_.apply(Operation::add, jit::frame_register, frame * cell_bytes);
  out_.call(routine);
  out_.apply(Operation::subtract, jit::frame_register, frame * cell_bytes);
  stack_.release(frame_size);
  function.result ? stack_.push(jit::value_register, network_.types[function.result].range)
                  : stack_.push(0, {0, 0});
}

const CompilationUnit::CompiledFunction& ExpressionCompiler::compiled(FunctionId id) {
  if (const auto known = unit_.functions.find(id); known != unit_.functions.end()) return known->second;
  const Function& function = network_.functions[id];
  const std::unique_ptr<jit::Assembler> out = unit_.runtime.new_assembler();
  ExpressionCompiler body(unit_, *out, 0, function.frame_size);
  body.execute(function.body, function);
  function.result ? out->jump(out->failure()) : out->return_to_caller();
  const jit::Routine routine = out->finish();
  return unit_.functions[id] = {routine, body.stack_.frame_size()};
}

void ExpressionCompiler::execute(StatementId id, const Function& function) {
  if (!id) return;
  const Overloaded cases{
      [&](const Evaluate& node) { execute(node.expression); },
      [&](const Clear& node) { clear(node.local); },
      [&](const Block& node) {
        for (const StatementId inner : node.statements) execute(inner, function);
      },
      [&](const If& node) {
        const jit::Label otherwise = out_.new_label();
        const jit::Label end = out_.new_label();
        jump_if(node.condition, false, otherwise);
        execute(node.then, function);
        if (node.otherwise) out_.jump(end);
        out_.bind(otherwise);
        execute(node.otherwise, function);
        out_.bind(end);
      },
      [&](const Loop& node) { execute(node, function); },
      [&](const ForEach& node) { for_each_value(node.variable, [&] { execute(node.body, function); }); },
      [&](const Return& node) {
        node.value ? push(node.value) : stack_.push(0, {0, 0});
        if (function.result) fit(function.result);
        out_.move(jit::value_register, stack_.pop());
        out_.return_to_caller();
      },
      [&](const Assert& node) { jump_if(node.condition, false, out_.failure()); },
  };
  std::visit(cases, network_.statements[id].node);
}

void ExpressionCompiler::execute(const Loop& node, const Function& function) {
  const jit::Label body = out_.new_label();
  const jit::Label test = out_.new_label();
  if (node.tests_first) out_.jump(test);
  out_.bind(body);
  spend(1);
  execute(node.body, function);
  out_.bind(test);
  jump_if(node.condition, true, body);
}

void ExpressionCompiler::clear(SymbolId local) {
  const Symbol& symbol = network_.symbols[local];
  const std::int32_t width = network_.types[symbol.type].width;
  spend(width);
  if (width == 1) return out_.move(frame_cell(symbol.first), 0);
  const jit::Register pointer = stack_.push_register();
  out_.load_address(pointer, frame_cell(symbol.first));
  repeat(width, [&] {
    out_.move(jit::Memory{pointer}, 0);
    out_.apply(Operation::add, pointer, cell_bytes);
  });
  stack_.pop();
}

void ExpressionCompiler::push(const Quantifier& node, ExprId /*id*/) {
  stack_.spill();
  if (node.op == Quantifier::Op::sum) {
    const jit::Memory total = frame_cell(stack_.reserve(1));
    out_.move(total, 0);
    for_each_value(node.variable, [&] { out_.apply(Operation::add, total, value(node.body)); });
    out_.move(jit::value_register, total);
    out_.wrap(jit::value_register);
    stack_.release(1);
    return stack_.push(jit::value_register);
  }
  const bool decisive = node.op == Quantifier::Op::exists;
  const jit::Label decided = out_.new_label();
  const jit::Label end = out_.new_label();
  for_each_value(node.variable, [&] { jump_if(node.body, decisive, decided); });
  out_.move(jit::value_register, decisive ? 0 : 1);
  out_.jump(end);
  out_.bind(decided);
  out_.move(jit::value_register, decisive ? 1 : 0);
  out_.bind(end);
  stack_.push(jit::value_register, {0, 1});
}

void ExpressionCompiler::for_each_value(SymbolId variable, const std::function<void()>& body) {
  const Symbol& symbol = network_.symbols[variable];
  const Range range = network_.types[symbol.type].range;
  if (range.size() <= 0) return;
  // The body cannot assign to the variable, so that is the counter too.
  const jit::Memory counter = frame_cell(symbol.first);
  const jit::Label again = out_.new_label();
  out_.move(counter, range.low);
  out_.bind(again);
  spend(1);
  body();
  out_.apply(Operation::add, counter, 1);
  out_.jump_if(Condition::less_equal, counter, range.high, again);
}

void ExpressionCompiler::repeat(std::int32_t count, const std::function<void()>& body) {
  if (count <= 0) return;
  const jit::Memory left = frame_cell(stack_.reserve(1));
  const jit::Label again = out_.new_label();
  out_.move(left, count);
  out_.bind(again);
  body();
  out_.apply(Operation::subtract, left, 1);
  out_.jump_if(Condition::not_equal, left, 0, again);
  stack_.release(1);
}

}  // namespace taemu
