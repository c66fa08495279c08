// Decoding a file on a thread of its own, a bounded way ahead of the device.
#pragma once

#include "image/chain/strips/row_window.hpp"
#include "image/codec/image_reader.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clkit::detail {

class ReadAhead {
public:
    /// `reader` must outlive this.
    explicit ReadAhead(ImageReader& reader);
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead();

    [[nodiscard]] bool has_decoded_all() const;

    // These wait, and throw what the reader has.

    /// The strip must lie below the earlier ones.
    void upload(const Strip& strip);
    /// Decodes the rows that nobody has asked for, since a damaged file is refused all the same.
    void finish();

private:
    struct Piece {
        std::vector<std::byte> samples;
        RowRange rows{0, 0};
    };

    void decode();
    void take_next_piece();

    ImageReader& reader_;
    std::size_t row_bytes_;
    Piece current_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Piece> decoded_;
    std::vector<std::vector<std::byte>> spare_;
    std::size_t max_pieces_;
    bool has_decoded_all_ = false;
    bool is_stopping_ = false;
    std::exception_ptr failure_;

    std::thread thread_;
};

}  // namespace clkit::detail
