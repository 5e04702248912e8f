#include "runtime/format/codec/inflater.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <limits>
#include <vector>

namespace hfb {
namespace {

constexpr std::size_t kDiscardBufferSize = std::size_t{128} << 10;

Error cut_short() { return fail(Errc::damaged, "the compressed data is cut short"); }
Error no_memory() { return fail(Errc::out_of_memory, "no memory for the decompressor"); }
Error other_size(const Seal& seal) {
  return fail(Errc::damaged, "the compressed data does not inflate to its stated ", seal.inflated_size, " bytes");
}

class ZstdInflater final : public Inflater {
 public:
  explicit ZstdInflater(Bytes packed) : input_{packed.data(), packed.size(), 0} {}

  Status start() {
    if (!context_) return no_memory();
    // The bundler matches over long distances, with windows above the decoder's default limit.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return {};
  }

  std::size_t unread() const override { return input_.size - input_.pos; }

 private:
  Result<std::size_t> produce(MutableBytes out) override {
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    while (output.pos < output.size && !ended_) {
      const std::size_t before = output.pos + input_.pos;
      const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(status)) return fail(Errc::damaged, "zstd: ", ZSTD_getErrorName(status));
      ended_ = status == 0;
      if (!ended_ && output.pos + input_.pos == before) return cut_short();
    }
    return output.pos;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
  ZSTD_inBuffer input_;
  bool ended_ = false;
};

class ZlibInflater final : public Inflater {
 public:
  explicit ZlibInflater(Bytes packed) : input_(packed) {}
  ~ZlibInflater() override { inflateEnd(&stream_); }

  Status start() { return inflateInit(&stream_) == Z_OK ? Status() : no_memory(); }

  std::size_t unread() const override { return input_.size(); }

 private:
  // zlib counts in 32 bits.
  static uInt step(std::size_t size) {
    return static_cast<uInt>(std::min<std::size_t>(size, std::numeric_limits<uInt>::max()));
  }

  Result<std::size_t> produce(MutableBytes out) override {
    MutableBytes room = out;
    while (!room.empty() && !ended_) {
      stream_.next_in = reinterpret_cast<const Bytef*>(input_.data());
      stream_.avail_in = step(input_.size());
      stream_.next_out = reinterpret_cast<Bytef*>(room.data());
      stream_.avail_out = step(room.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) return cut_short();
      ended_ = status == Z_STREAM_END;
      if (status != Z_OK && !ended_) return fail(Errc::damaged, "zlib: ", stream_.msg ? stream_.msg : zError(status));
      input_ = input_.subspan(step(input_.size()) - stream_.avail_in);
      room = room.subspan(step(room.size()) - stream_.avail_out);
    }
    return out.size() - room.size();
  }

  z_stream stream_{};
  Bytes input_;
  bool ended_ = false;
};

template <class Kind>
Result<std::unique_ptr<Inflater>> start(Bytes packed) {
  auto inflater = std::make_unique<Kind>(packed);
  HFB_CHECK(inflater->start());
  return inflater;
}

}  // namespace

Status check_inflated_size(std::uint64_t size) {
  constexpr std::uint64_t kLimitInGiB = 32;
  if (size <= kLimitInGiB << 30) return {};
  return fail(Errc::damaged, "the compressed data inflates to ", size, " bytes or more; the limit is ", kLimitInGiB,
              " GiB");
}

Result<std::unique_ptr<Inflater>> Inflater::open(Compression method, Bytes packed, std::optional<Seal> seal) {
  HFB_TRY(auto inflater, method == Compression::zlib ? start<ZlibInflater>(packed) : start<ZstdInflater>(packed));
  inflater->seal_ = seal;
  if (seal && seal->hash != BundleHash()) inflater->hasher_.emplace();
  return inflater;
}

Result<std::size_t> Inflater::advance(MutableBytes out) {
  HFB_TRY(const std::size_t produced, produce(out));
  position_ += produced;
  if (seal_ && position_ > seal_->inflated_size) return other_size(*seal_);
  if (hasher_) hasher_->add(out.first(produced));
  return produced;
}

Status Inflater::read(MutableBytes out, std::string_view what) {
  HFB_TRY(const std::size_t produced, advance(out));
  if (produced < out.size()) return fail(Errc::damaged, "the compressed data ends before ", what);
  return {};
}

Status Inflater::skip(std::uint64_t count, std::string_view what) {
  std::vector<std::byte> discard(std::min<std::uint64_t>(count, kDiscardBufferSize));
  while (count > 0) {
    const std::size_t step = std::min<std::uint64_t>(count, discard.size());
    HFB_CHECK(read(std::span(discard).first(step), what));
    count -= step;
  }
  return {};
}

Status Inflater::finish() {
  std::vector<std::byte> discard(kDiscardBufferSize);
  for (std::size_t produced = discard.size(); produced == discard.size();) {
    HFB_CHECK(check_inflated_size(position_));
    HFB_TRY(produced, advance(discard));
  }
  if (seal_ && position_ != seal_->inflated_size) return other_size(*seal_);
  if (!hasher_) return {};
  HFB_TRY(const BundleHash hash, hasher_->finish());
  hasher_.reset();
  return hash == seal_->hash ? Status() : fail(Errc::damaged, "the compressed bundle does not match its hash");
}

}  // namespace hfb
