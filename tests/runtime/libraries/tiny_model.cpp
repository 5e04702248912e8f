// GGUF 3: "GGUF", u32 version, u64 tensor count, u64 key count, the keys with their typed values, each tensor's name,
// shape, type and offset, and from the next multiple of 32 the tensors' data.
#include "tests/runtime/libraries/tiny_model.h"

#include <random>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb::test {
namespace {

enum class GgufType : std::uint32_t { u32 = 4, i32 = 5, f32 = 6, string = 8, array = 9 };

std::string encoded(const std::string& text) { return concat(as_text(bytes_of(std::uint64_t{text.size()})), text); }
std::string encoded(auto number) { return std::string(as_text(bytes_of(number))); }

class GgufWriter {
 public:
  void set(const std::string& key, GgufType type, const auto& value) {
    keys_ += encoded(key) + encoded(type) + encoded(value);
    ++key_count_;
  }

  template <class T>
  void set_list(const std::string& key, GgufType type, const std::vector<T>& values) {
    set(key, GgufType::array, type);
    keys_ += encoded(std::uint64_t{values.size()});
    for (const T& value : values) keys_ += encoded(value);
  }

  void add_tensor(const std::string& name, std::uint64_t columns, const std::vector<float>& values) {
    constexpr std::uint32_t kSinglePrecision = 0;
    const std::uint64_t rows = values.size() / columns;
    tensors_ += encoded(name + ".weight") + encoded(rows > 1 ? 2U : 1U) + encoded(columns) +
                (rows > 1 ? encoded(rows) : "") + encoded(kSinglePrecision) + encoded(std::uint64_t{data_.size()});
    data_ += as_text(std::as_bytes(std::span(values)));
    ++tensor_count_;
  }

  std::string file() const {
    std::string start = concat("GGUF", encoded(3U), encoded(tensor_count_), encoded(key_count_), keys_, tensors_);
    start.resize(align_up(start.size(), 32));
    return start + data_;
  }

 private:
  std::string keys_, tensors_, data_;
  std::uint64_t key_count_ = 0, tensor_count_ = 0;
};

}  // namespace

std::string tiny_llama_model() {
  constexpr std::uint32_t kWidth = 256, kLayers = 2, kHeads = 4, kVocabulary = 512;
  GgufWriter model;
  model.set("general.architecture", GgufType::string, std::string("llama"));
  for (const auto& [key, value] : {std::pair("context_length", 256U),
                                   {"embedding_length", kWidth},
                                   {"block_count", kLayers},
                                   {"feed_forward_length", kWidth},
                                   {"attention.head_count", kHeads}}) {
    model.set(concat("llama.", key), GgufType::u32, value);
  }
  model.set("llama.attention.layer_norm_rms_epsilon", GgufType::f32, 1e-5F);

  // The tokenizer needs its three marks, and a token for each byte to spell a prompt with.
  constexpr std::int32_t kWord = 1, kUnknown = 2, kControl = 3, kByte = 6;
  std::vector<std::string> tokens = {"<unk>", "<s>", "</s>"};
  std::vector<std::int32_t> kinds = {kUnknown, kControl, kControl};
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  for (std::size_t byte = 0; byte < 256; ++byte)
    tokens.push_back(concat("<0x", kDigits[byte / 16], kDigits[byte % 16], '>'));
  const std::size_t first_word = tokens.size();
  while (tokens.size() < kVocabulary) tokens.push_back(concat("\u2581t", tokens.size()));
  kinds.resize(first_word, kByte);
  kinds.resize(kVocabulary, kWord);
  model.set("tokenizer.ggml.model", GgufType::string, std::string("llama"));
  model.set_list("tokenizer.ggml.tokens", GgufType::string, tokens);
  model.set_list("tokenizer.ggml.token_type", GgufType::i32, kinds);
  model.set_list("tokenizer.ggml.scores", GgufType::f32, std::vector<float>(kVocabulary));

  std::mt19937 random(14);
  const auto noise = [&](std::size_t rows, float scale) {
    std::vector<float> values(rows * kWidth);
    for (float& value : values) value = scale * (static_cast<float>(random() % 2001) / 1000 - 1);
    return values;
  };
  const std::vector<float> ones(kWidth, 1);
  model.add_tensor("token_embd", kWidth, noise(kVocabulary, 1));
  for (std::uint32_t layer = 0; layer < kLayers; ++layer) {
    for (const char* name : {"attn_norm", "ffn_norm"}) model.add_tensor(concat("blk.", layer, '.', name), kWidth, ones);
    for (const char* name : {"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"}) {
      model.add_tensor(concat("blk.", layer, '.', name), kWidth, noise(kWidth, 0.1F));
    }
  }
  model.add_tensor("output_norm", kWidth, ones);
  std::vector<float> output = noise(kVocabulary, 0.1F);
  std::fill_n(output.begin(), first_word * kWidth, 0);  // so that some word always scores higher
  model.add_tensor("output", kWidth, output);
  return model.file();
}

}  // namespace hfb::test
