#include "image/chain/strips/read_ahead.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::size_t read_piece_bytes = std::size_t{2} << 20;
/// Until the device takes its first rows, which is slow to start, there is room for a camera's whole picture.
constexpr std::size_t pieces_at_start = 36;
constexpr std::size_t pieces_under_way = 8;

}  // namespace

ReadAhead::ReadAhead(ImageReader& reader)
    : reader_{reader},
      row_bytes_{reader.size().width * reader.format().pixel_bytes()},
      max_pieces_{pieces_at_start},
      thread_{[this] {
          try {
              decode();
          } catch (...) {
              const std::scoped_lock lock{mutex_};
              failure_ = std::current_exception();
              changed_.notify_all();
          }
      }} {}

ReadAhead::~ReadAhead() {
    {
        const std::scoped_lock lock{mutex_};
        is_stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

bool ReadAhead::has_decoded_all() const {
    const std::scoped_lock lock{mutex_};
    return has_decoded_all_;
}

void ReadAhead::decode() {
    const std::size_t height = reader_.size().height;
    const std::size_t piece_rows = divide_rounding_up(read_piece_bytes, row_bytes_);
    while (reader_.prepare()) {
        if (const std::scoped_lock lock{mutex_}; is_stopping_) {
            return;
        }
    }
    for (std::size_t top = 0; top < height; top += piece_rows) {
        Piece piece{.rows = {top, std::min(top + piece_rows, height)}};
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return is_stopping_ || decoded_.size() < max_pieces_; });
        if (is_stopping_) {
            return;
        }
        if (!spare_.empty()) {
            piece.samples = std::move(spare_.back());
            spare_.pop_back();
        }
        lock.unlock();
        piece.samples.resize(piece.rows.count() * row_bytes_);
        reader_.read(piece.samples);
        lock.lock();
        has_decoded_all_ = piece.rows.end == height;
        decoded_.push_back(std::move(piece));
        changed_.notify_all();
    }
}

void ReadAhead::take_next_piece() {
    std::unique_lock lock{mutex_};
    if (!current_.samples.empty()) {
        spare_.push_back(std::move(current_.samples));
        max_pieces_ = pieces_under_way;
    }
    changed_.wait(lock, [&] { return failure_ || !decoded_.empty(); });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    current_ = std::move(decoded_.front());
    decoded_.pop_front();
    changed_.notify_all();
}

void ReadAhead::upload(const Strip& strip) {
    for (std::size_t next = strip.rows.begin; next < strip.rows.end;) {
        while (current_.rows.end <= next) {
            take_next_piece();
        }
        const RowRange rows{next, std::min(strip.rows.end, current_.rows.end)};
        strip.part(rows).bytes.write(std::span{current_.samples}.subspan(
            (next - current_.rows.begin) * row_bytes_, rows.count() * row_bytes_));
        next = rows.end;
    }
}

void ReadAhead::finish() {
    while (current_.rows.end < reader_.size().height) {
        take_next_piece();
    }
}

}  // namespace clkit::detail
