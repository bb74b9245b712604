// Reads and writes picture files, with GraphicsMagick. Failures are exceptions that name the cause.
#pragma once

#include <Magick++.h>
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <vector>

constexpr size_t MAX_SIDE = 16384, MAX_PIXELS = 64'000'000, MAX_FILE_BYTES = 1'000'000'000;

struct Picture {
    int width, height;
    std::vector<ushort4> pixels; // red, green, blue and opacity, upright
    unsigned depth;              // of the file's samples, in bits
    Magick::Blob profile;        // which says what the colours mean
};

// The library gets bytes and never a path, since it would read commands into some names.
inline Magick::Blob read_bytes(const std::filesystem::path &path)
{
    std::vector<char> bytes(std::min<size_t>(file_size(path), MAX_FILE_BYTES));
    if (bytes.empty() || bytes.size() == MAX_FILE_BYTES)
        throw std::runtime_error(bytes.empty() ? "the file is empty" : "the file is over 1 GB");
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(bytes.size())))
        throw std::system_error(errno, std::generic_category());
    return {bytes.data(), bytes.size()};
}

// A warning of damage is an error here, or the missing part would pass as grey.
template <class Action> void ignoring_trifles(Action action)
{
    try {
        action();
    } catch (const Magick::WarningCorruptImage &) {
        throw;
    } catch (const Magick::Warning &) { // NOLINT(bugprone-empty-catch): such as odd metadata
    }
}

inline Picture read_picture(const std::filesystem::path &path)
{
    Magick::Blob bytes = read_bytes(path);
    Magick::Image image;
    try {
        ignoring_trifles([&] { image.ping(bytes); });
    } catch (const Magick::ErrorBlob &) {
        throw std::runtime_error("not a PNG or JPEG picture");
    }
    size_t columns = image.columns(), rows = image.rows();
    if (std::max(columns, rows) > MAX_SIDE || columns * rows > MAX_PIXELS)
        throw std::runtime_error("the picture is over 64 million pixels, or 16384 along a side");
    ignoring_trifles([&] { image.read(bytes); });

    bool has_rgb_profile = image.colorSpace() != Magick::CMYKColorspace &&
                           image.colorSpace() != Magick::GRAYColorspace;
    Picture picture = {
        0, 0, {}, image.depth(), has_rgb_profile ? image.iccColorProfile() : Magick::Blob()};
    image.autoOrient();
    image.colorSpace(Magick::RGBColorspace);
    picture.width = int(image.columns());
    picture.height = int(image.rows());
    picture.pixels.resize(columns * rows);
    image.write(0, 0, picture.width, picture.height, "RGBA", Magick::ShortPixel,
                picture.pixels.data());
    return picture;
}

inline std::string format_for(const std::filesystem::path &path)
{
    std::string extension = path.extension();
    std::transform(extension.begin(), extension.end(), extension.begin(), tolower);
    if (extension != ".png" && extension != ".jpg" && extension != ".jpeg")
        throw std::runtime_error("the name must end in .png, .jpg or .jpeg");
    return extension == ".png" ? "PNG" : "JPEG";
}

// An older file of that name stays until the new one is whole.
inline void write_picture(const std::filesystem::path &path, Picture &picture)
{
    for (ushort4 &pixel : picture.pixels)
        for (unsigned short *sample : {&pixel.x, &pixel.y, &pixel.z, &pixel.w})
            if (picture.depth <= 8) // the library would round down
                *sample = (*sample + 128) / 257 * 257;
    Magick::Image image(picture.width, picture.height, "RGBA", Magick::ShortPixel,
                        picture.pixels.data());
    image.matte(std::any_of(picture.pixels.begin(), picture.pixels.end(),
                            [](ushort4 pixel) { return pixel.w != 65535; }));
    if (image.matte() && format_for(path) == "JPEG")
        throw std::runtime_error("a JPEG cannot hold the transparent parts: name a .png");
    image.depth(picture.depth > 8 ? 16 : 8);
    image.quality(95);
    image.iccColorProfile(picture.profile);
    Magick::Blob bytes;
    image.write(&bytes, format_for(path));

    std::filesystem::path draft = path.string() + ".part";
    std::ofstream file(draft, std::ios::binary);
    file.write(static_cast<const char *>(bytes.data()), std::streamsize(bytes.length()));
    file.close();
    if (!file || std::rename(draft.c_str(), path.c_str()) != 0) {
        int error = errno;
        std::remove(draft.c_str());
        throw std::system_error(error, std::generic_category());
    }
}
