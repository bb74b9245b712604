/* The input and the check that knn.cu shares with its twins. */
#include "../bench.h"

#define K 8
#define POINTS 1024
#define QUERIES 16000
#define BYTES (QUERIES * K * sizeof(int))

static float *points, *queries; /* x, y, z: whole numbers, so that every distance is exact */
static int *nearest;

static void make_input(void)
{
    points = NEW(float, 3 * POINTS), queries = NEW(float, 3 * QUERIES);
    nearest = NEW(int, (QUERIES * K));
    for (int i = 0; i < 3 * POINTS; i++)
        points[i] = (float)(rnd() >> 22);
    for (int i = 0; i < 3 * QUERIES; i++)
        queries[i] = (float)(rnd() >> 22);
}

/* Orders the points by distance, then by number. */
static double sort_key(int query, int point)
{
    double distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        double d = points[3 * point + axis] - queries[3 * query + axis];
        distance += d * d;
    }
    return distance * POINTS + point;
}

static int result_ok(void)
{
    for (int query = QUERIES - 1; query >= 0; query -= 13)
        for (int k = 0; k < K; k++) {
            int found = nearest[query * K + k], nearer = 0;
            if (found < 0 || found >= POINTS)
                return 0;
            double key = sort_key(query, found);
            for (int point = 0; point < POINTS; point++)
                nearer += sort_key(query, point) < key;
            if (nearer != k)
                return 0;
        }
    return 1;
}
