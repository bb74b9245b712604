// Device printf formats mixed-size arguments, returns its argument count and is flushed by a
// synchronise.
#include "../check.h"
#include <string>
#include <unistd.h>

__global__ void say(int *returned, float f, s64 big)
{
    returned[0] = printf("%d %u %#x %o|%5d|%-5d|%05d|%+d\n", -1, -1, 255, 8, 42, 42, 42, 42);
    returned[1] =
        printf("%c %lld %hd %.3f %llx %e %g\n", 'z', big, (short)-3, f, big, 1234.5, 1e-5);
    returned[2] = printf("%s|%8s|%.2s|100%%\n", "text", "right", "cut");
    returned[3] = printf("plain\n");
}

int main()
{
    Dev<int> returned(4);
    FILE *file = tmpfile();
    int saved = dup(1);
    if (!file || saved < 0)
        exit(1);
    int captured = fileno(file);
    if (captured < 0)
        exit(1);
    dup2(captured, 1);
    say<<<1, 1>>>(returned, 2.0625f + 0.001f, 0x123456789all);
    cudaError_t status = cudaDeviceSynchronize();
    printf("host\n");
    fflush(stdout);
    dup2(saved, 1);
    CK(status);
    char text[512] = "";
    REQUIRE(pread(captured, text, sizeof text - 1, 0) > 0);
    fclose(file);
    std::string want = "-1 4294967295 0xff 10|   42|42   |00042|+42\n"
                       "z 78187493530 -3 2.063 123456789a 1.234500e+03 1e-05\n"
                       "text|   right|cu|100%\nplain\nhost\n";
    if (text != want)
        FAIL_AT(__LINE__, "printed:\n%s", text);
    SAME(returned.host(), (std::vector<int>{8, 7, 3, 0}));
    return done();
}
