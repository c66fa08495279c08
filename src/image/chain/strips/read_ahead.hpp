// Decoding a file a bounded way ahead of the device.
#pragma once

#include "core/support/host_pages.hpp"
#include "image/chain/strips/row_window.hpp"
#include "image/codec/image_reader.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace clkit::detail {

class ReadAhead {
public:
    /// `reader` must outlive this.
    explicit ReadAhead(ImageReader& reader);
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead();

    /// Decodes a little on the calling thread, before start(). False if there is no more, or no room for it.
    bool advance();
    [[nodiscard]] bool has_decoded_all() const noexcept { return decoded_ == pieces_; }

    /// Leaves the rest to a thread of its own. The calls below wait for that, and throw what it has met.
    void start();

    /// The strip must lie below the earlier ones.
    void upload(const Strip& strip);
    /// Decodes the rows that nobody has asked for, since a damaged file is refused all the same.
    void finish();

private:
    [[nodiscard]] RowRange rows_of(std::size_t piece) const noexcept;
    [[nodiscard]] std::span<std::byte> samples_of(std::size_t piece) const noexcept;
    void decode_piece();
    void decode_rest();
    /// Gives up the pieces before it.
    void wait_for(std::size_t piece);

    ImageReader& reader_;
    std::size_t row_bytes_;
    std::size_t piece_rows_;
    std::size_t pieces_;
    /// The pieces go round so many places in the ring.
    std::size_t places_;
    HostPages ring_;

    std::mutex mutex_;
    std::condition_variable changed_;
    /// The pieces between these two are in the ring.
    std::size_t given_up_ = 0;
    std::size_t decoded_ = 0;
    bool is_stopping_ = false;
    std::exception_ptr failure_;

    std::thread thread_;
};

}  // namespace clkit::detail
