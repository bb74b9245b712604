// Finds the elements of an unfolded image, and writes a product's sums to them.
#pragma once

#include "dnn/implicit/product.h"
#include "dnn/kernels/walk.cuh"
#include "gemm/device/writer.cuh"

namespace gemm
{

// What a place or a term adds to an element's coordinates. Their sum is the element.
struct Spot {
    static constexpr int32_t NOWHERE = INT32_MIN / 4;
    int32_t h, w;
    uint32_t rest; // the image, or the channel
    uint32_t offset;

    INLINE Spot operator+(Spot other) const
    {
        return {h + other.h, w + other.w, 0, offset + other.offset};
    }

    INLINE bool is_in(const Unfolding &image) const
    {
        return uint32_t(h) < uint32_t(image.h.size) && uint32_t(w) < uint32_t(image.w.size);
    }
};

INLINE Spot spot_at(const Unfolding &image, int32_t h, int32_t w, uint32_t rest, int32_t rest_pitch,
                    bool exists)
{
    return {exists ? h : Spot::NOWHERE, w, rest,
            uint32_t(h) * image.h.pitch + uint32_t(w) * image.w.pitch + rest * rest_pitch};
}

INLINE Spot place_at(const Unfolding &image, uint32_t place)
{
    bool exists = place < image.places;
    int32_t w = take_digit(place, image.w.places) * image.w.stride - image.w.pad;
    int32_t h = take_digit(place, image.h.places) * image.h.stride - image.h.pad;
    return spot_at(image, h, w, place, image.image_pitch, exists);
}

INLINE Spot term_at(const Unfolding &image, uint32_t term)
{
    bool exists = term < image.terms;
    uint32_t channel = take_digit(term, image.channels);
    int32_t w = take_digit(term, image.w.taps) * image.w.dilation;
    return spot_at(image, term * image.h.dilation, w, channel, image.channel_pitch, exists);
}

// Writes the patches of one warp. Each lane finds the place of one of a patch's rows.
class Scatterer
{
  public:
    INLINE Scatterer(const Destination &destination, uint32_t group, SharedAddress buffer)
        : destination(destination), output(destination.output),
          group_offset(group * output.group_pitch), patch{buffer}
    {
    }

    template <class Sums> INLINE void write(const Sums &sums, uint32_t row, uint32_t column) const
    {
        constexpr int DOWN = Sums::M / GEMM_PATCH_M, PATCHES = DOWN * (Sums::N / COLUMNS);
        ROLLED (uint32_t number = 0; number < PATCHES; number++) {
            uint32_t i = row + number % DOWN * GEMM_PATCH_M, j = column + number / DOWN * COLUMNS;
            if (i < output.places && j < output.terms) {
                take_patch<0, PATCHES, DOWN>(sums, number);
                __syncwarp();
                drain(place_at(output, i + lane()), j);
                __syncwarp();
            }
        }
    }

  private:
    static constexpr int COLUMNS = GEMM_PATCH_N;
    const Destination &destination;
    const Unfolding &output;
    uint32_t group_offset;
    Patch<float> patch;

    // Registers have no addresses, so it searches for the code that stores this patch.
    template <int FIRST, int COUNT, int DOWN, class Sums>
    INLINE void take_patch(const Sums &sums, uint32_t number) const
    {
        if constexpr (COUNT == 1)
            sums.fill(patch, FIRST % DOWN, FIRST / DOWN);
        else if (number < FIRST + COUNT / 2)
            take_patch<FIRST, COUNT / 2, DOWN>(sums, number);
        else
            take_patch<FIRST + COUNT / 2, COUNT / 2, DOWN>(sums, number);
    }

    INLINE float sum_at(int row, int column) const
    {
        Vector<float, 1> sum = patch.at<1>(row, column);
        return sum[0];
    }

    INLINE void drain(Spot place, uint32_t column) const
    {
        Spot first = term_at(output, column);
        if (first.rest + COLUMNS > output.channels.value)
            return drain_singly(place, column);
        Spot spot = place + first;
        int32_t offset = spot.is_in(output) ? group_offset + spot.offset : NO_OFFSET;
        if (output.array.is_half)
            drain_as<Half>(offset);
        else
            drain_as<float>(offset);
    }

    INLINE void drain_singly(Spot place, uint32_t column) const
    {
        ROLLED (int j = 0; j < COLUMNS && column + j < output.terms; j++) {
            Spot spot = place + term_at(output, column + j);
            if (spot.is_in(output))
                ::store(output.array, group_offset + spot.offset, sum_at(lane(), j),
                        destination.blend);
        }
    }

    // A reversed filter has negative offsets.
    static constexpr int32_t NO_OFFSET = INT32_MIN;

    // The columns are channels of one pixel. As chunks, neighbouring lanes share a row's.
    template <class Stored> INLINE void drain_as(int32_t own_offset) const
    {
        constexpr int WIDTH = GEMM_CHUNK_BYTES / sizeof(Stored), CHUNKS = COLUMNS / WIDTH;
        if (destination.takes_chunks) {
            UNROLLED (int turn = 0; turn < CHUNKS; turn++) {
                uint32_t row = (turn * WARP + lane()) / CHUNKS, column = lane() % CHUNKS * WIDTH;
                int32_t offset = __shfl_sync(~0u, own_offset, row);
                if (offset != NO_OFFSET)
                    put<Stored, WIDTH, 1>(offset + column, row, column);
            }
        } else if (own_offset != NO_OFFSET) {
            put<Stored, 1, COLUMNS>(own_offset, lane(), 0);
        }
    }

    // COUNT vectors, a channel apart.
    template <class Stored, int WIDTH, int COUNT>
    INLINE void put(int32_t offset, int row, int column) const
    {
        using Values = Vector<float, WIDTH>;
        auto target = [&](int i) INLINED -> auto & {
            return global<Vector<Stored, WIDTH>>(
                CUdeviceptr((Stored *)output.array.data + (offset + i * output.channel_pitch)));
        };
        Values values[COUNT];
        UNROLLED (int i = 0; i < COUNT * WIDTH; i++)
            values[i / WIDTH][i % WIDTH] = destination.blend.alpha * sum_at(row, column + i);
        if (destination.blend.beta != 0)
            UNROLLED (int i = 0; i < COUNT; i++) {
                Vector<Stored, WIDTH> old = target(i);
                values[i] += destination.blend.beta * __builtin_convertvector(old, Values);
            }
        UNROLLED (int i = 0; i < COUNT; i++)
            target(i) = __builtin_convertvector(values[i], Vector<Stored, WIDTH>);
    }
};

} // namespace gemm
