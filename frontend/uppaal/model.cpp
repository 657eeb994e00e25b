#include "frontend/uppaal/model.hpp"

#include <utility>

#include "frontend/uppaal/globals.hpp"
#include "frontend/uppaal/parse.hpp"
#include "frontend/uppaal/queries.hpp"
#include "frontend/uppaal/query_text.hpp"
#include "frontend/uppaal/system.hpp"
#include "frontend/uppaal/xml.hpp"

namespace taemu {

using namespace uppaal;

namespace {

Passage whole_file(const Sources& sources, FileId file) { return {sources.text(file), {{0, {file, 1, 1}}}}; }

/// The text decides the format, not the file's name: no XTA starts with `<`.
syntax::Document read_document(const Errors& errors, FileId file) {
  const std::string& text = errors.sources.text(file);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text[start] == '<') return read_xml(errors, file);
  return parse_document(errors, whole_file(errors.sources, file));
}

}  // namespace

struct Model::Reader {
  Reader(const Sources& sources, FileId file) : builder(sources), document(read_document(builder, file)) {
    list_files();
  }

  /// Origins in the network may point into any file read so far.
  void list_files() {
    Table<FileId, std::string>& files = builder.network.files;
    while (builder.sources.ids().contains(files.next())) files.add(builder.sources.name(files.next()));
  }

  syntax::QueryText text_of(const Snippet& snippet) {
    list_files();
    std::optional<syntax::QueryText> text = single_query(builder, {snippet.text, {{0, snippet.origin}}});
    if (!text) builder.fail(snippet.origin, Code::syntax, "this formula is empty");
    return std::move(*text);
  }

  std::vector<ReadQuery> read_all(const std::vector<syntax::QueryText>& texts) {
    list_files();
    std::vector<ReadQuery> queries;
    for (const syntax::QueryText& text : texts) {
      ReadQuery read{.query = {text.formula, {}, text.tokens.front().origin},
                     .stored = text.stored,
                     .number = static_cast<std::int32_t>(queries.size() + 1)};
      try {
        read.query.form = check_query(builder, processes, text);
      } catch (const BadInput& error) {
        read.query.form = Unsupported{error.diagnostics.front().message};
        read.errors = error.diagnostics;
      }
      queries.push_back(std::move(read));
    }
    return queries;
  }

  Builder builder;
  syntax::Document document;
  Scope predeclared;
  Scope globals{&predeclared};
  Scope processes{&globals};  // what queries see
};

Model::Model(Sources& sources, FileId file, const std::vector<ConstantOverride>& constants)
    : reader_(std::make_unique<Reader>(sources, file)) {
  Reader& reader = *reader_;
  predeclare(reader.builder, reader.predeclared);
  declare_globals(reader.builder, reader.globals, reader.document, constants);
  build_system(reader.builder, reader.globals, reader.document, reader.processes);
}

Model::Model(Model&& other) noexcept = default;
Model::~Model() = default;

const Network& Model::network() const { return reader_->builder.network; }

const std::vector<Diagnostic>& Model::warnings() const { return reader_->builder.warnings; }

std::vector<ReadQuery> Model::own_queries() { return reader_->read_all(reader_->document.queries); }

std::vector<ReadQuery> Model::read_queries(FileId file) {
  const Passage text = whole_file(reader_->builder.sources, file);
  Scanner scanner(text);
  return reader_->read_all(split_queries(reader_->builder, [&] { return scanner.next(); }));
}

Query Model::read_query(const Snippet& formula) {
  const syntax::QueryText text = reader_->text_of(formula);
  return {text.formula, check_query(reader_->builder, reader_->processes, text), text.tokens.front().origin};
}

Deadline::Condition Model::read_condition(const Snippet& condition) {
  return check_condition(reader_->builder, reader_->processes, reader_->text_of(condition));
}

}  // namespace taemu
