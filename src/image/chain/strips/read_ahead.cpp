#include "image/chain/strips/read_ahead.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::size_t read_piece_bytes = std::size_t{2} << 20;
/// While there is no device yet, there is room for a camera's whole picture.
constexpr std::size_t max_ring_bytes = std::size_t{72} << 20;
/// Once there is one, the ring is only this much longer than what has been used of it.
constexpr std::size_t further_places = 8;

/// The first touch of small pages would take half as long as decoding into them.
HostPages allocate_ring(std::size_t bytes) {
    const HostPages pages = allocate_host_pages(bytes);
    return pages ? pages : HostPages{::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
}

}  // namespace

ReadAhead::ReadAhead(ImageReader& reader)
    : reader_{reader},
      row_bytes_{reader.size().width * reader.format().pixel_bytes()},
      piece_rows_{std::min(divide_rounding_up(read_piece_bytes, row_bytes_), reader.size().height)},
      pieces_{divide_rounding_up(reader.size().height, piece_rows_)},
      places_{std::min(divide_rounding_up(max_ring_bytes, piece_rows_ * row_bytes_), pieces_)} {}

ReadAhead::~ReadAhead() {
    if (!thread_.joinable()) {
        return;
    }
    {
        const std::scoped_lock lock{mutex_};
        is_stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

bool ReadAhead::advance() {
    if (decoded_ == places_) {
        return false;
    }
    decode_piece();
    return true;
}

void ReadAhead::start() {
    places_ = std::min(places_, decoded_ + further_places);
    thread_ = std::thread{&ReadAhead::decode_rest, this};
}

void ReadAhead::upload(const Strip& strip) {
    for (std::size_t piece = strip.rows.begin / piece_rows_; piece * piece_rows_ < strip.rows.end; ++piece) {
        wait_for(piece);
        const RowRange held = rows_of(piece);
        const RowRange rows{std::max(held.begin, strip.rows.begin), std::min(held.end, strip.rows.end)};
        strip.part(rows).bytes.write(
            samples_of(piece).subspan((rows.begin - held.begin) * row_bytes_, rows.count() * row_bytes_));
    }
}

void ReadAhead::finish() {
    wait_for(pieces_ - 1);
}

RowRange ReadAhead::rows_of(std::size_t piece) const noexcept {
    return {piece * piece_rows_, std::min((piece + 1) * piece_rows_, reader_.size().height)};
}

std::span<std::byte> ReadAhead::samples_of(std::size_t piece) const noexcept {
    return {static_cast<std::byte*>(ring_.get()) + piece % places_ * piece_rows_ * row_bytes_,
            rows_of(piece).count() * row_bytes_};
}

void ReadAhead::decode_piece() {
    if (reader_.prepare()) {
        return;
    }
    if (!ring_) {
        ring_ = allocate_ring(places_ * piece_rows_ * row_bytes_);
    }
    reader_.read(samples_of(decoded_));
    const std::scoped_lock lock{mutex_};
    ++decoded_;
    changed_.notify_all();
}

void ReadAhead::decode_rest() {
    const auto wait_for_room = [&] {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return is_stopping_ || decoded_ < given_up_ + places_; });
        return !is_stopping_;
    };
    try {
        while (!has_decoded_all() && wait_for_room()) {
            decode_piece();
        }
    } catch (...) {
        const std::scoped_lock lock{mutex_};
        failure_ = std::current_exception();
        changed_.notify_all();
    }
}

void ReadAhead::wait_for(std::size_t piece) {
    std::unique_lock lock{mutex_};
    given_up_ = piece;
    changed_.notify_all();
    changed_.wait(lock, [&] { return failure_ || piece < decoded_; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

}  // namespace clkit::detail
