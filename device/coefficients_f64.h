// Written by fit.py: constants and polynomials in 64 bits.
#pragma once

// clang-format off
static const Pair PI = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
static const Pair HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Pair TWO_OVER_PI = {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55};
static const Pair HALF_SQRT_PI = {0x1.c5bf891b4ef6bp-1, -0x1.618f13eb7ca89p-55};
static const Pair RSQRT_PI = {0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57};
static const Pair SQRT_HALF = {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55};
static const Pair TWELFTH = {0x1.5555555555555p-4, 0x1.5555555555555p-58};
static const Pair LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Pair LN_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
static const Pair LN_SQRT_2PI = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
static const Pair LOG2_E = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const Pair LOG2_10 = {0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53};
static const Pair LOG10_E = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
static const Pair LOG10_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
static const real HALF_PI_PARTS[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54,
    0x1.c1cd129024e08p-107};
static const Bits TWO_OVER_PI_BITS[] = {0x0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
    0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x6492eea09d1921c,
    0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab, 0xf0cfbc209af4361d};
static const real EXP_POLY[] = {0x1.000000000000cp-1, 0x1.5555555555515p-3, 0x1.555555554fe4p-5,
    0x1.111111112119bp-7, 0x1.6c16c185f760fp-10, 0x1.a01a014dbc99ep-13, 0x1.a01995e460d9dp-16,
    0x1.71ded720eda62p-19, 0x1.28b0d4566b2bbp-22, 0x1.adfa45d221166p-26};
static const real EXP2_POLY[] = {0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d704a122p-5,
    0x1.3b2ab6fb9ffb3p-7, 0x1.5d87fe78a111cp-10, 0x1.4309130f139cbp-13, 0x1.ffcbfc595bcf6p-17,
    0x1.62bfc71ea7788p-20, 0x1.b5253f6036401p-24, 0x1.e61c1058a1947p-28, 0x1.e9471c875b804p-32};
static const real LOG_POLY[] = {0x1.5555555555594p-4, 0x1.999999997f77cp-7, 0x1.2492494235b74p-9,
    0x1.c71c51dbbbd75p-12, 0x1.746646d7fcebcp-14, 0x1.39a108cae2047p-16, 0x1.2f0b96857276dp-18};
static const real PRECISE_LOG_POLY[] = {0x1.9999999999b44p-7, 0x1.2492492455e26p-9,
    0x1.c71c722fc00a7p-12, 0x1.745ce92d82376p-14, 0x1.3b1f0977f886bp-16, 0x1.0f7d798d40f85p-18,
    0x1.0e577c1dad70ap-20};
static const real SIN_POLY[] = {-0x1.5555555555546p-3, 0x1.111111110f454p-7, -0x1.a01a019b9163bp-13,
    0x1.71de350ad8822p-19, -0x1.ae5e121d70cfcp-26, 0x1.5d7ad448eb8c3p-33};
static const real COS_POLY[] = {-0x1p-1, 0x1.5555555555549p-5, -0x1.6c16c16c14bf2p-10,
    0x1.a01a019c2ab16p-16, -0x1.27e4f7aa54633p-22, 0x1.1ee9abf8191b5p-29, -0x1.8f8df1ac649f4p-37};
static const real TAN_POLY[] = {0x1.55555555554cfp-2, 0x1.111111111a6cfp-3, 0x1.ba1ba1b2c6ce8p-5,
    0x1.664f49f62d8f3p-6, 0x1.226e09df1b84ap-7, 0x1.d6da63c772b65p-9, 0x1.7d4d021589366p-10,
    0x1.3872c8cd57ec7p-11, 0x1.ccebd8f47906p-13, 0x1.297edda9d0a92p-13, -0x1.1c39f464db23ap-15,
    0x1.9404c350de816p-14, -0x1.9780d65f8b6a4p-15, 0x1.6ced1da1e2622p-16};
static const real SINPI_POLY[] = {0x1.0260d20d5f297p-53, -0x1.4abbce625be41p+2,
    0x1.466bc67758789p+1, -0x1.32d2cce2ddbf7p-1, 0x1.50782fd1f0ce7p-4, -0x1.e3006a208621ap-8,
    0x1.e3f0e84a64b05p-12};
static const real COSPI_POLY[] = {-0x1.3bd3cc9be45dep+2, 0x1.03c1f081b5a66p+2,
    -0x1.55d3c7e3c301bp+0, 0x1.e1f5067b5447ap-3, -0x1.a6d1e6f94b3efp-6, 0x1.f9c87823cd57ep-10,
    -0x1.b15c7caf9f5eep-14};
static const real ASIN_POLY[] = {0x1.5555555555399p-3, 0x1.333333336d0c6p-4, 0x1.6db6db438bf1dp-5,
    0x1.f1c72bdb3836fp-6, 0x1.6e89fd4d337c6p-6, 0x1.1c6b575742861p-6, 0x1.c70876a6feda2p-7,
    0x1.8e7ce740fc94ep-7, 0x1.ae2946e15bc09p-8, 0x1.3e5cdb40af60fp-6, -0x1.075a90079030dp-6,
    0x1.04975b2137fa3p-5};
static const real ATAN_POLY[] = {-0x1.555555555541ap-2, 0x1.9999999980c54p-3, -0x1.2492491f00d45p-3,
    0x1.c71c707e39cbdp-4, -0x1.745d00489bd71p-4, 0x1.3b129f8d3ac9fp-4, -0x1.1108135f59fabp-4,
    0x1.e17286e0dc9d3p-5, -0x1.ad1d3c54bf2d9p-5, 0x1.7ea4ed9c4deffp-5, -0x1.4eb75e17df564p-5,
    0x1.16206c65d806dp-5, -0x1.a499fbade7921p-6, 0x1.1397e6863be52p-6, -0x1.291161f6fd573p-7,
    0x1.f0e78059cda5ep-9, -0x1.2aced437a67e3p-10, 0x1.c824eb3657937p-13, -0x1.4a2bb05843febp-16};
static const real SINH_POLY[] = {0x1.5555555555556p-3, 0x1.111111111104p-7, 0x1.a01a01a0318d3p-13,
    0x1.71de3a4056daap-19, 0x1.ae646b4cd4e38p-26, 0x1.6118dfb2fe615p-33, 0x1.b52ea7510497dp-41};
static const real ERF_POLY[] = {0x1.06eba8214db68p-3, -0x1.812746b0379b1p-2, 0x1.ce2f21a04082ep-4,
    -0x1.b82ce311eba5fp-6, 0x1.565bccf79918cp-8, -0x1.c02db00a4932ep-11, 0x1.f9a2b66c1a28p-14,
    -0x1.f4ca130bd4b37p-17, 0x1.b97dc7cd14904p-20, -0x1.5bfb9f8386962p-23, 0x1.d6d1129df1c7dp-27,
    -0x1.aadfed8c5cab7p-31};
static const real LOG_ERFC_POLY[] = {-0x1.d97fbf27aa2a2p+0, -0x1.51c9b0006c199p+1,
    -0x1.afabc11a31d4fp-1, -0x1.5477f090cf0a6p-5, 0x1.48c9d20436883p-7, -0x1.033f34c18252bp-9,
    0x1.f1a6dbd99f95dp-13, 0x1.b9fcd2cb75f74p-16, -0x1.c9e1905a137c7p-16, 0x1.48d5bec3a813p-17,
    -0x1.2f92bbeafb4c2p-19, 0x1.42e8c9ebf0fbbp-22, 0x1.b48961d288c7p-28, -0x1.cc2adb3522688p-27,
    0x1.abd2f4b99fd25p-29, -0x1.83e279816753cp-32, 0x1.2958963512f31p-36};
static const real ERFCX_POLY[] = {0x1.dd2c8b74febf8p-2, -0x1.7d8f1c452473fp+0, 0x1.8d4ecb405c536p+1,
    -0x1.47938f4c731ffp+2, 0x1.c0398cb6f629fp+2, -0x1.00428c8fe692p+3, 0x1.e1a95641c1d12p+2,
    -0x1.625ed0995a6c4p+2, 0x1.63f260b268054p+1, -0x1.a2bedd0a005e2p-2, -0x1.77d67910e5c24p-1,
    0x1.4dcd93cf19e6p-1, -0x1.1ec6290713964p-4, -0x1.09f06a0f46c4ep-2, 0x1.3671eef4af1a3p-3,
    0x1.2212efa6e8395p-4, -0x1.a414a065487efp-4, -0x1.4be75b8aeee95p-7, 0x1.d71edbf51745p-5,
    -0x1.cb672b72d2392p-9, -0x1.be378a55895a2p-6, 0x1.5c34d2561b3dp-9, 0x1.005ea0ff2c743p-7};
static const real ERFINV_POLY[] = {0x1.db29fb2fee5c9p-3, 0x1.7a72e72c23504p-7,
    -0x1.3211025f079c7p-9, -0x1.0c86b7db7b5f7p-13, 0x1.8701450181849p-15, 0x1.0f201393bebdfp-19,
    -0x1.0fd5e284f8f5ep-20, -0x1.3edc2d2f173aap-25, 0x1.840ec7dd68bd3p-26, 0x1.020d0e4db04bfp-30,
    -0x1.666175c34babdp-31, 0x1.cbba5434d978cp-35, -0x1.1ca208ac105e2p-36, 0x1.4b02187061467p-37,
    -0x1.5772a39187633p-39, 0x1.8dced87c2fed4p-42, -0x1.13d5e4c533815p-45, 0x1.b2faf0243a549p-50,
    -0x1.2f7a65d91db1dp-55};
static const real ERFINV_NEAR_TAIL_POLY[] = {-0x1.566be9baa6254p-3, 0x1.5cf6bc26d213p-9,
    0x1.c0820afc7aafcp-8, -0x1.c38c06b726a75p-9, 0x1.2b7b99ae9c8bcp-10, -0x1.cfecf0e9618dap-13,
    -0x1.32cc73ee6ada2p-15, 0x1.d4908174544d9p-15, -0x1.94216c3447e7bp-16, 0x1.566800e9b44ccp-19,
    0x1.a6942804e635ap-19, -0x1.0e031febdccc2p-19, 0x1.96912d2506d3bp-22, 0x1.9721a2f39e64bp-23,
    -0x1.51165b9bb2be1p-23, 0x1.4d8a129061ab5p-25, 0x1.8afd5d5ae0568p-27, -0x1.b1b379a43bb01p-27,
    0x1.6e109dc577af7p-29, 0x1.45c9eca486373p-30, -0x1.204c091a25786p-31};
static const real ERFINV_FAR_TAIL_POLY[] = {-0x1.0a4e01bd6e619p-3, -0x1.4968218c25e11p-2,
    0x1.1b208343c51cp-1, 0x1.a1b4aab38918fp-1, -0x1.a93496bfe4e28p-1, -0x1.69eb5ec4eda7ep-7,
    -0x1.7dcf4db8219fp+0, 0x1.05b0dcfa3a39p+1, -0x1.188c637a5f86ap-2, 0x1.e887b96aec18fp+1,
    -0x1.33b44db2700b8p+3, 0x1.0451470c10a2ep+4, -0x1.a52ae1a8f3cabp+6, -0x1.005e46d4649f4p+10,
    0x1.b7622331669dfp+12, 0x1.0ef2f47125b3ep+17, -0x1.02a00d91e721cp+18, -0x1.98571bf352ab1p+23,
    -0x1.dc2a96c299cfp+25, 0x1.8790427664feap+27, 0x1.2b49fe93afe32p+31, 0x1.0729f322fe854p+32,
    -0x1.5fab92e3d5cb1p+34, -0x1.9c514b52f969bp+36, -0x1.f956ee0bebcd2p+36};
static const real RECIPROCAL_GAMMA_POLY[] = {0x1.baea08536da24p-7, -0x1.514d3d90584b4p-3,
    -0x1.ae7f941ca4884p-5, 0x1.54ea68a3b3e75p-5, -0x1.9f4a6bce357f1p-8, -0x1.1ad8e56fa0bddp-9,
    0x1.2179817a6cb84p-10, -0x1.383d43a369d0dp-13, -0x1.b256fddbb9366p-16, 0x1.d1c712568861ap-17,
    -0x1.1e66fcfc0a1b6p-19, -0x1.0b263af801518p-24, 0x1.7fd249c66771fp-24, -0x1.24b4701865ddcp-26,
    0x1.f4e84c2e904d7p-31, 0x1.2aaa85998fc1fp-32, -0x1.44b653ffdef9cp-34, 0x1.f7cc3e50d43e7p-38};
static const real STIRLING_POLY[] = {0x1.5555555555544p-4, -0x1.6c16c16b25907p-9,
    0x1.a019fa0fae01ep-11, -0x1.380cf3da887b3p-11, 0x1.b6883e8f6574bp-11, -0x1.ac0c4c929c19cp-10};
static const real Y0_NEAR_ZERO_POLY[] = {-0x1.2e4d699cbd01fp-4, 0x1.6bbcb410342ap-3,
    -0x1.075b1bbf42c5ep-6, 0x1.1a6206ba52b7ap-11, -0x1.3e997d630ae08p-17, 0x1.bcea9fe442f4cp-24,
    -0x1.a97502d749134p-31};
static const real HANKEL_P0_POLY[] = {0x1.fffffffffffffp-1, -0x1.1fffffffe00b1p-4,
    0x1.cb5ffeac06d86p-4, -0x1.251e35b9ad5d9p-1, 0x1.848c4c6189fdp+2, -0x1.b40e8adf88405p+6,
    0x1.602479609e495p+11, -0x1.4b44a46ce6bdp+16, 0x1.1a40e7dd49675p+21, -0x1.5189632007e84p+25,
    0x1.89f0735e84ac8p+28};
static const real HANKEL_Q0_POLY[] = {-0x1.ffffffffffd74p-4, 0x1.2bfffffc57eb1p-4,
    -0x1.d11df37555a36p-3, 0x1.ba474f3b8a062p+0, -0x1.85834f6316607p+4, 0x1.0e5833cb3911p+9,
    -0x1.f790f17664888p+13, 0x1.fc099187fc712p+18, -0x1.b7ff5527061d7p+23, 0x1.03e2014b2227bp+28,
    -0x1.27f2b308d70fcp+31};
static const real I0_NEAR_ZERO_POLY[] = {0x1p-2, 0x1.ffffffffffff8p-7, 0x1.c71c71c71ccd2p-12,
    0x1.c71c71c6ea905p-18, 0x1.23456797b73f5p-24, 0x1.02e8577a67e1cp-31, 0x1.522c08cb854dep-39,
    0x1.51c267e4c6e88p-47, 0x1.1823016cf60b5p-55};
static const real I0_FAR_POLY[] = {0x1.9884533d43651p-2, 0x1.9884533d41a34p-5, 0x1.cb94ddacb795cp-6,
    0x1.debb09caa144fp-6, 0x1.6e89518bf17c6p-5, 0x1.72c573a32db5bp-4, 0x1.dc900056adbf4p-3,
    0x1.17a5608a5623p-1, 0x1.5a939b13e0b3ep+2, -0x1.b1a8bd2f937dfp+4, 0x1.0893bb568661bp+8};
static const real Y1_NEAR_ZERO_POLY[] = {-0x1.91866143cbc8ap-3, 0x1.bd3975c75b385p-5,
    -0x1.835b9789181e7p-9, 0x1.2c7dbf8f65a2ap-14, -0x1.0a7738a785605p-20, 0x1.31710742833f7p-27};
static const real HANKEL_P1_POLY[] = {0x1p+0, 0x1.dffffffffafc3p-4, -0x1.274fffda66b36p-3,
    0x1.5a6a261da44cfp-1, -0x1.b881375de7e1cp+2, 0x1.e4b2165da5cd3p+6, -0x1.8e75848726f96p+11,
    0x1.9de2b34dd1324p+16, -0x1.b6f2718bcbe17p+21, 0x1.7fd8b04ff0ab4p+26, -0x1.c06b2ca1bc729p+30,
    0x1.f47d43fa18a6ep+33};
static const real HANKEL_Q1_POLY[] = {0x1.7ffffffffff53p-2, -0x1.a3fffffc1e089p-4,
    0x1.1c3cf957500c5p-2, -0x1.fe52be9287973p+0, 0x1.b35ecefb4d69cp+4, -0x1.28464c141b64cp+9,
    0x1.1098826ad60c5p+14, -0x1.111f224e41d6p+19, 0x1.d7552ec4d77dfp+23, -0x1.15d3b918c2503p+28,
    0x1.3c02d01becac3p+31};
static const real I1_NEAR_ZERO_POLY[] = {0x1.ffffffffffff6p-5, 0x1.5555555555a98p-9,
    0x1.c71c71c6e0585p-15, 0x1.6c16c180ba28p-21, 0x1.845c823e8b3ecp-28, 0x1.27e6b22618f8bp-35,
    0x1.51bb025563355p-43, 0x1.3bab83de65299p-51};
static const real I1_FAR_POLY[] = {0x1.9884533d4365p-2, -0x1.32633e6df2062p-3,
    -0x1.7efc0e0df79fcp-5, -0x1.4f1c87d8275e5p-5, -0x1.d742838b465a1p-5, -0x1.c5330f4b16c8ep-4,
    -0x1.194bdca2d45f4p-2, -0x1.464221c939293p-1, -0x1.82426a309cf74p+2, 0x1.d73264a324e1bp+4,
    -0x1.21693950a532bp+8};
enum { J0_WIDTH = 18 };
static const real J0_PIECES[] = {0x1.8p+0, 0x0p+0, 0x0p+0, 0x1p+0, -0x1.fd9cb0a6e860bp-51,
    -0x1.ffffffffff9a7p-3, -0x1.c8335e1525d3p-41, 0x1.00000002064a7p-6, -0x1.5c74c96f98644p-35,
    -0x1.c71c68577fdb9p-12, -0x1.627eb53a335ebp-32, 0x1.c72581fcfe141p-18, -0x1.4ed6c91db0c67p-31,
    -0x1.21250aafea98fp-24, -0x1.31b3874b6d7bcp-32, 0x1.3ba3838acd969p-31, -0x1.94f373595bdddp-36,
    0x0p+0, 0x1.ap+1, 0x1.33d152e971b4p+1, -0x1.0f539d7da258ep-53, 0x0p+0, -0x1.09cdb3655128p-1,
    0x1.ba1deea029493p-4, 0x1.cfae864368c6p-5, -0x1.1bb1cbe1a3fe2p-7, -0x1.1f992590c472ap-9,
    0x1.15382ba06276p-12, 0x1.6ed3b9df8cc8dp-15, -0x1.232c77c7a7d3bp-18, -0x1.1cce247ea1f7bp-21,
    0x1.7ff9863514d1fp-25, 0x1.29491cb9fca96p-28, -0x1.5c255d121652ap-32, -0x1.b742b11b64446p-36,
    0x1.c83df03010176p-40, 0x1.3p+2, 0x1p+2, 0x0p+0, -0x1.96ae7093e94f9p-2, 0x1.0e8372dfaeab5p-4,
    0x1.85c63965ee61p-3, -0x1.aceba36516c1ap-6, -0x1.93f0826742f9dp-7, 0x1.6dccf78638c23p-10,
    0x1.62cae0c01cac6p-12, -0x1.0f64e4e838f1ap-15, -0x1.5c9860e0a581fp-18, 0x1.cc71a6ea9b1ep-22,
    0x1.b6eb809ccfdbdp-25, -0x1.fd61d7e5ed449p-29, -0x1.7cadfd28be483p-32, 0x1.8a35216f40e0cp-36,
    0x0p+0, 0x1.ap+2, 0x1.6148f5b2c2e45p+2, 0x1.75054cd60a517p-54, 0x0p+0, 0x1.5c6e60a097823p-2,
    -0x1.f8f72e7a848eap-6, -0x1.b2150cb41e90cp-5, 0x1.2f7ffe9025da8p-8, 0x1.27e31fe9ad146p-9,
    -0x1.6f641f424876bp-13, -0x1.863f481e9e1d1p-15, 0x1.ad77d841e9849p-19, 0x1.32e6db8fafeecp-21,
    -0x1.2da427a077348p-25, -0x1.41d6ea97d5f1ap-28, 0x1.1d72af90b63a2p-32, 0x1.e04bc51d01a4ap-36,
    -0x1.bafe7fd5b6992p-40, 0x1p+3, 0x1.dp+2, 0x0p+0, 0x1.2b013ddfbec0bp-2, -0x1.18e920168c571p-4,
    -0x1.21517a8f84eeep-3, 0x1.22207637f7bfp-6, 0x1.5f8ff4e4ea4dcp-7, -0x1.1f0c4462ffccbp-10,
    -0x1.4864f8111e07bp-12, 0x1.d37910b40330ep-16, 0x1.4aa080f6e75c1p-18, -0x1.a3e9453dc7ac4p-22,
    -0x1.a3ffa2117274bp-25, 0x1.e23c45b8c327ap-29, 0x1.6cf16aebfc08cp-32, -0x1.7f9ce18522808p-36,
    0x0p+0};
enum { J1_WIDTH = 18 };
static const real J1_PIECES[] = {0x1.8p+0, 0x0p+0, 0x0p+0, 0x0p+0, 0x1p-1, 0x1.91d1e8eb26889p-50,
    -0x1.0000000001148p-4, 0x1.0ac109be039a5p-40, 0x1.555555452cd7cp-9, 0x1.2598423e29fddp-35,
    -0x1.c71ca6c0c2662p-15, 0x1.967a3106fa4ffp-33, 0x1.6bf5b75f6b054p-21, 0x1.d19e11f37ea1fp-33,
    -0x1.8ccf9ab158d9p-28, 0x1.808a08ca0978bp-35, 0x1.c91310b28f957p-36, 0x0p+0, 0x1.8p+1, 0x1.2p+1,
    0x0p+0, 0x1.18c50c47440ddp-1, -0x1.49acaa2116f51p-3, -0x1.795b6928a74d8p-3,
    0x1.c2393af908f37p-6, 0x1.8bfcef0471f19p-7, -0x1.50f9806a6ab84p-10, -0x1.64eb6635cd327p-12,
    0x1.dd07634270196p-16, 0x1.669c7b4300831p-18, -0x1.8bc4e1a44796fp-22, -0x1.cbb1ef94381b4p-25,
    0x1.b084ad317b404p-29, 0x1.9422d04ffa4d8p-32, -0x1.49edc332fe452p-36, 0x0p+0, 0x1.3p+2,
    0x1.ea75575af6f09p+1, -0x1.60155a9d1b256p-53, 0x0p+0, -0x1.9c6cf582cbf7fp-2,
    0x1.ae8a39f51ad09p-5, 0x1.b589d1da1391dp-5, -0x1.537544c33243bp-8, -0x1.24b3409958daap-9,
    0x1.6e4c2d53ea5cp-13, 0x1.83a06e2e67383p-15, -0x1.9799d581f68d6p-19, -0x1.3382595a38868p-21,
    0x1.1706ff4dc048ep-25, 0x1.45656190d5c0ap-28, -0x1.03f73ae6da30dp-32, -0x1.e76a18b539b23p-36,
    0x1.77f256ae44f21p-40, 0x1.9p+2, 0x1.6p+2, 0x0p+0, -0x1.5da1fac37d47bp-2, 0x1.c47de19a97636p-5,
    0x1.47ca6cd150aaap-3, -0x1.20944ba66c6aap-6, -0x1.7540825537afap-7, 0x1.093400959756bp-10,
    0x1.592d7c0f82d25p-12, -0x1.9f84da3f1ec78p-16, -0x1.5d75b3686d4bfp-18, 0x1.6dde57f25d8p-22,
    0x1.c05368c508e3fp-25, -0x1.9fa0cd8c11243p-29, -0x1.89de7e789ce85p-32, 0x1.498659225a969p-36,
    0x0p+0, 0x1p+3, 0x1.c0ff5f3b4725p+2, -0x1.b226d9d243827p-54, 0x0p+0, 0x1.33518b3874e8ap-2,
    -0x1.5e70dc60362cbp-6, -0x1.80c83bdeee528p-5, 0x1.9a4b292e3ec5fp-9, 0x1.13fbc7d691bdfp-9,
    -0x1.07358bbe5c769p-13, -0x1.796a7516bfb9ep-15, 0x1.4255b0d27a1f1p-19, 0x1.3026da3ced1cp-21,
    -0x1.d48eae5c2031fp-26, -0x1.445df5e0400acp-28, 0x1.c6ae5e447238ap-33, 0x1.e7520d603b7ebp-36,
    -0x1.57dd2da7f6e1p-40};
enum { Y0_WIDTH = 21 };
static const real Y0_PIECES[] = {0x1.8p-1, 0x1.4p-1, 0x0p+0, -0x1.1c3545a563b4ap-2,
    0x1.3797262d3470fp+0, -0x1.ab7e1edefb0b9p-1, 0x1.8605ea4a26e99p-1, -0x1.01bf3f4f57fe4p+0,
    0x1.5143eefd50bcfp+0, -0x1.c37f07b92c1c6p+0, 0x1.367de4a9d7ec1p+1, -0x1.b37954e64b3a1p+1,
    0x1.36067a945079p+2, -0x1.bee06b31b5d08p+2, 0x1.450e7e50d6f5bp+3, -0x1.d90a3608f7af4p+3,
    0x1.5ff8fa38abd2p+4, -0x1.2cdb511470ff7p+5, 0x1.ab8cbd29332c3p+5, 0x0p+0, 0x0p+0, 0x1.2p+0,
    0x1.c982eb8d417eap-1, 0x1.ea9d270347f83p-56, 0x0p+0, 0x1.c24371844b88ap-1,
    -0x1.f7e38a46d70f9p-2, 0x1.c3b1338af38d2p-3, -0x1.cf18e6a4b8875p-3, 0x1.c068086d01845p-3,
    -0x1.a396a80024c75p-3, 0x1.9424b86173114p-3, -0x1.8d35b635feb96p-3, 0x1.8c0932624d363p-3,
    -0x1.8f7e89773ac9ep-3, 0x1.96c6fc95271c7p-3, -0x1.a16c060f0519dp-3, 0x1.b250655f28cdcp-3,
    -0x1.cf2a08f138f66p-3, 0x1.ca7010fcb51f1p-3, -0x1.151bf0bc89ea4p-3, 0x0p+0, 0x1.ep+0, 0x1.8p+0,
    0x0p+0, 0x1.87a0b0d068368p-2, 0x1.a6343b92d8b12p-2, -0x1.508c6c43d1ab2p-2, 0x1.1d909457a2a57p-5,
    -0x1.a84071e35db29p-7, 0x1.0811e2e24cb0dp-6, -0x1.30a71c1be2383p-7, 0x1.507e4dedb6f28p-8,
    -0x1.8bf6ec0e9bf62p-9, 0x1.d92a76c58ead4p-10, -0x1.1d0e37d9f2fd5p-10, 0x1.5a785c5e45ec6p-11,
    -0x1.a9259d8c3531fp-12, 0x1.06cb2b09bcdfbp-12, -0x1.3a9c8dff9e7cfp-13, 0x1.7bf7c7b4e203p-14,
    -0x1.44ed18d88fd85p-14, 0x1.c004acb60d1d8p-15, 0x1.8p+1, 0x1.38p+1, 0x0p+0,
    0x1.033c4ce90f8ccp-1, -0x1.e2c328bead9fap-4, -0x1.d4f4feaadf664p-3, 0x1.865c11b12356p-5,
    0x1.14def5c7f7127p-7, -0x1.e0e7ca865941cp-12, -0x1.971b469067527p-11, 0x1.a672775e16d17p-13,
    -0x1.ce16d4cf2bc5bp-15, 0x1.6c4e8b1de8057p-16, -0x1.174fc9ad307bp-17, 0x1.a21bdb032dc66p-19,
    -0x1.3b5a8f0bd4ebp-20, 0x1.d68e19f2ded68p-22, -0x1.6c2db38f68956p-23, 0x1.59d3645e094d6p-24,
    -0x1.fa9c15c3f1673p-26, 0x0p+0, 0x1.3p+2, 0x1.fa9534d98569cp+1, -0x1.f06ae7804384ep-54, 0x0p+0,
    -0x1.9c34256a12a0cp-2, 0x1.a09c929036819p-5, 0x1.df6d59bf50e94p-5, -0x1.c116fdc59ca31p-8,
    -0x1.1e32bc4ef6af5p-9, 0x1.9982765aab32dp-13, 0x1.ab2c1fed63a56p-15, -0x1.48637a332b575p-18,
    -0x1.3b217c3a1bf12p-22, -0x1.77517baca479p-26, 0x1.45366f7e27389p-26, -0x1.f887dd80305dcp-29,
    0x1.a30a622773ec1p-31, -0x1.77fa1ab85894p-33, 0x1.bb373ed2ccc6ep-35, -0x1.37b9afa6c45a1p-36,
    0x0p+0, 0x1.9p+2, 0x1.6p+2, 0x0p+0, -0x1.5ba0ccf037ce6p-2, 0x1.854146d501fdfp-6,
    0x1.57346c22293a6p-3, -0x1.ca4458e6224b3p-7, -0x1.96e938a03fa6ep-7, 0x1.01700cdc2d485p-10,
    0x1.6ee43fa2b5d97p-12, -0x1.953c0cea1737fp-16, -0x1.7766fd8accf1dp-18, 0x1.7e37590fcd6b5p-22,
    0x1.c4b2bef0d95d8p-25, -0x1.7341578cba2cdp-29, -0x1.e2d79e80bfe49p-32, 0x1.08c64c82cd614p-35,
    0x0p+0, 0x0p+0, 0x0p+0, 0x0p+0, 0x1p+3, 0x1.c581dc4e72103p+2, -0x1.9774a495f56cfp-54, 0x0p+0,
    0x1.334cca0697a5bp-2, -0x1.5aef611fc4d62p-6, -0x1.8969c64cbf4b3p-5, 0x1.b2f14a9553583p-9,
    0x1.1d35e85fe10fp-9, -0x1.26dd71e431a31p-13, -0x1.8177e4ff94fe7p-15, 0x1.6a9227fb615c5p-19,
    0x1.34aa7420d2278p-21, -0x1.0a288b5cfd3c7p-25, -0x1.442739ad389f4p-28, 0x1.faf2ad20d99c9p-33,
    0x1.ed126e17e31dbp-36, -0x1.8d624b2444afdp-40, 0x0p+0, 0x0p+0, 0x0p+0};
enum { Y1_WIDTH = 21 };
static const real Y1_PIECES[] = {0x1.8p-1, 0x1.4p-1, 0x0p+0, -0x1.3797262d3470dp+0,
    0x1.ab7e1edefaf9ap+0, -0x1.24846fb79f201p+1, 0x1.01bf3f4fa509ep+2, -0x1.a594eab875172p+2,
    0x1.529f45429971dp+3, -0x1.0fae29a21bfa8p+4, 0x1.b379b633df901p+4, -0x1.5cc6cf4c80019p+5,
    0x1.173b221e91b81p+6, -0x1.bf009b687a255p+6, 0x1.65ef3cb71421p+7, -0x1.1e8c8aeae5307p+8,
    0x1.c3eedb56b789p+8, -0x1.67819850905ep+9, 0x1.5c81aa2df5167p+10, -0x1.1ea2a726752e3p+11,
    0x0p+0, 0x1.2p+0, 0x1.ep-1, 0x0p+0, -0x1.acbf57f2ddca8p-1, 0x1.dca17107b9064p-1,
    -0x1.1bbd2b045a1c2p-1, 0x1.77a8f334bf12dp-1, -0x1.b89c1bb49491fp-1, 0x1.d760b5fd5235dp-1,
    -0x1.f8cfdd23781a7p-1, 0x1.0e55e343be20cp+0, -0x1.21168d8101216p+0, 0x1.34e04aedbf8bbp+0,
    -0x1.49dcf663c43f2p+0, 0x1.6057a8736e59p+0, -0x1.77fc7cbb6e902p+0, 0x1.8baff575f0316p+0,
    -0x1.a7ccaa737179cp+0, 0x1.0f5ef6c35743p+1, -0x1.1c1de41d492d5p+1, 0x0p+0, 0x1.cp+0, 0x1.7p+0,
    0x0p+0, -0x1.d0b48611cee91p-2, 0x1.57984295fe647p-1, -0x1.dc73678648921p-4,
    0x1.30593b5bd1235p-4, -0x1.9b09f8b989d03p-4, 0x1.24d1a8b16d243p-4, -0x1.8da420818b5dcp-5,
    0x1.17040324bae7dp-5, -0x1.86f8147899c58p-6, 0x1.1100f12558707p-6, -0x1.7cdb57754e4bfp-7,
    0x1.09b47fd117424p-7, -0x1.7204ef8c30ac3p-8, 0x1.f93dff46dbfd8p-9, -0x1.628fa3c014833p-9,
    0x1.325ea5a49a91fp-9, -0x1.9c4e2e627f649p-10, 0x0p+0, 0x1.6p+1, 0x1.193bed4dff243p+1,
    -0x1.bd1e50d219bfdp-55, 0x0p+0, 0x1.0aa48442f014bp-1, -0x1.e56f82217b8fep-4,
    -0x1.0d2af4e9320c7p-5, -0x1.3a6dec3720dffp-8, 0x1.e671c7d040387p-8, -0x1.5429dc5cc7377p-9,
    0x1.17ab4b8dc0e1ap-10, -0x1.0b2d87262c73ap-11, 0x1.eea7611772d76p-13, -0x1.c3faa6acc7896p-14,
    0x1.9d25f688236c9p-15, -0x1.796d6ffc6e514p-16, 0x1.571ff741fe97cp-17, -0x1.37425ea15483ap-18,
    0x1.2c375f4bc38f6p-19, -0x1.2f114342ac6a8p-20, 0x1.86baf7ddbae8fp-22, 0x1.2p+2, 0x1.dp+1,
    0x0p+0, 0x1.aa1032ea71092p-2, 0x1.713b820e191ecp-6, -0x1.9001887e6fd94p-3, 0x1.84c343f31991fp-7,
    0x1.90a1d22f88191p-7, -0x1.882449ec5efep-12, -0x1.ce28368296e33p-12, 0x1.1e41eb7a97407p-15,
    0x1.4564e9e9b6889p-21, 0x1.59f44f39c571cp-20, -0x1.01a478ed312b8p-21, 0x1.fefd06cb75204p-24,
    -0x1.14ccbf29db147p-25, 0x1.3758ca8041009p-27, -0x1.4c8f02f8e2f5bp-29, 0x1.6ca67f3b6a12bp-31,
    -0x1.1558c40f3a061p-32, 0x1.3bc6fbe0a219ep-34, 0x1.9p+2, 0x1.5b7fe4e87b02ep+2,
    0x1.dfe7bac228e8cp-52, 0x0p+0, -0x1.5c7c556f0c19ap-2, 0x1.00b9f8571ca1ep-5,
    0x1.a15d92dfe3edcp-5, -0x1.10a329e2c220fp-8, -0x1.1be6db992e97ap-9, 0x1.337c7e1347871p-13,
    0x1.85b940fe16111p-15, -0x1.806190bb618d5p-19, -0x1.255e7d9b73d8fp-21, 0x1.b62bbe656fe1cp-26,
    0x1.80c1c67df2fa8p-28, -0x1.a761f7ce721d6p-32, 0x1.7ad1f500ce83p-40, -0x1.5c0a2c4544274p-38,
    0x1.bed4364e750a6p-40, 0x0p+0, 0x0p+0, 0x1p+3, 0x1.c8p+2, 0x0p+0, -0x1.31634c843a224p-2,
    0x1.b65b7db84c2d7p-5, 0x1.23ae87fefae87p-3, -0x1.ea0dd546d4b87p-7, -0x1.5ee4346d6d1bap-7,
    0x1.e1569ad2be2bfp-11, 0x1.4ae0b0ef5aa2ap-12, -0x1.8554b226c00a7p-16, -0x1.53b968f5e63d5p-18,
    0x1.6224c3b36a362p-22, 0x1.b33ebe6def6d5p-25, -0x1.93161766e7784p-29, -0x1.89c8c08caabbap-32,
    0x1.4ffb5c6f68c26p-36, 0x1.ee9b783411cabp-40, 0x0p+0, 0x0p+0, 0x0p+0};
enum { SCALED_I0_WIDTH = 21 };
static const real SCALED_I0_PIECES[] = {0x1p+2, 0x1.8p+1, 0x0p+0, 0x1.f1aa2b7054e7bp-3,
    -0x1.7a4124ae69875p-5, 0x1.b614e2025f775p-7, -0x1.1278ef1baba9cp-8, 0x1.50a8eea5ab6f3p-10,
    -0x1.81694696ce3d9p-12, 0x1.9375e4c6fde1dp-14, -0x1.7fd7e15dc1e7fp-16, 0x1.4c234bfc8898fp-18,
    -0x1.0662ca103b075p-20, 0x1.7c5932eb1726p-23, -0x1.fc74599c4715fp-26, 0x1.3aec5e5a7741fp-28,
    -0x1.6a9fab726a134p-31, 0x1.882393f02d049p-34, -0x1.a3ccf0edd8b4dp-37, 0x1.7fec84a2a1669p-40,
    0x0p+0, 0x1.cp+2, 0x1.6p+2, 0x0p+0, 0x1.65577a3ee1391p-3, -0x1.12f5d8e58e28fp-6,
    0x1.4093294e45ce4p-9, -0x1.a4d2e01a9cac4p-12, 0x1.26095a30c9aap-14, -0x1.aa1e4cd5f71abp-17,
    0x1.392f181acfe3bp-19, -0x1.c8fd2cc27987ap-22, 0x1.44cc69392a9e6p-24, -0x1.bb6f4de8f6699p-27,
    0x1.200b00bbadde6p-29, -0x1.623a44e1a0d2cp-32, 0x1.9b8093c3056dfp-35, -0x1.c2fdf3b93f0b8p-38,
    0x1.cf2e6a3e02fdbp-41, -0x1.c67f9d270ab14p-44, 0x1.dcff455e979fap-47, -0x1.9d3066cb7f0d9p-50,
    0x1.8p+3, 0x1.3p+3, 0x0p+0, 0x1.0ccd76060c625p-3, -0x1.d2288ee544cbp-8, 0x1.2fc89810c478fp-11,
    -0x1.b9033e1b7688dp-15, 0x1.512223c864a9dp-18, -0x1.0a16337089f07p-21, 0x1.addb0ee97b832p-25,
    -0x1.61d390ba16d7ap-28, 0x1.281cc865c7fd5p-31, -0x1.f6f269df6e498p-35, 0x1.b039f767d4236p-38,
    -0x1.766a935062338p-41, 0x1.45f80e045f8a9p-44, -0x1.19772ca444dd8p-47, 0x1.cc3e97ea49407p-51,
    -0x1.834e591634267p-54, 0x1.acee6d552bdb8p-57, -0x1.4fbd82e391b7dp-60, 0x1.4p+4, 0x1p+4, 0x0p+0,
    0x1.9bd428ad249a5p-4, -0x1.a2b60e5412e95p-9, 0x1.3f796198ee02cp-13, -0x1.0f048a24a0b86p-17,
    0x1.e327b18b0fd41p-22, -0x1.bb51597b42b1dp-26, 0x1.9ea60ea2a9a2fp-30, -0x1.893cc31f20744p-34,
    0x1.78e8ca774a1bcp-38, -0x1.6c5bcc14c91ffp-42, 0x1.62ba684ce79e2p-46, -0x1.5b91680e5de3cp-50,
    0x1.578828573c422p-54, -0x1.546b544f1bef7p-58, 0x1.4325f430dc5f5p-62, -0x1.433ccca617082p-66,
    0x1.cc8d9e2322f4cp-70, -0x1.d42a368c72c44p-74};
enum { SCALED_I1_WIDTH = 21 };
static const real SCALED_I1_PIECES[] = {0x1p+2, 0x1.8p+1, 0x0p+0, 0x1.9319e244ba85dp-3,
    -0x1.3e6d675a73ab6p-6, 0x1.a5f7b58dea96cp-11, 0x1.f17ffc50494e1p-11, -0x1.2235532ec2247p-11,
    0x1.b78f211bb2997p-13, -0x1.0c43e54e5eb86p-14, 0x1.186eb84bef89ap-16, -0x1.023b10207750cp-18,
    0x1.aa18e6dd0a33ep-21, -0x1.3ec080d84ffb9p-23, 0x1.b466c099fd398p-26, -0x1.135923fe997bbp-28,
    0x1.41bdbbc5c8fd8p-31, -0x1.6027356623215p-34, 0x1.7d0f0605e53e2p-37, -0x1.5f3fb806666fcp-40,
    0x0p+0, 0x1.cp+2, 0x1.6p+2, 0x0p+0, 0x1.42f8bf222f73fp-3, -0x1.85a21d23f95c7p-7,
    0x1.45882a8896629p-10, -0x1.fb2617a7d5f36p-14, 0x1.bb66a2ae0bf52p-18, 0x1.5d42bb670badbp-20,
    -0x1.5ab9bbe284f98p-21, 0x1.81373848bfb4ap-23, -0x1.5c21a7aa32f51p-25, 0x1.14ae0ad44ed2p-27,
    -0x1.8e08d8b5eecd8p-30, 0x1.06d2cffefed55p-32, -0x1.41753413e5fc6p-35, 0x1.6e137d89f542bp-38,
    -0x1.832a14a2692abp-41, 0x1.849836d5d2bacp-44, -0x1.9efa012d3b8fep-47, 0x1.6d6bded6deebep-50,
    0x1.8p+3, 0x1.3p+3, 0x0p+0, 0x1.fc78631dc477fp-4, -0x1.863668e113934p-8, 0x1.ba2ff8d73de8cp-12,
    -0x1.10722c37d88f2p-15, 0x1.55a88740eb58dp-19, -0x1.a39035cb37d14p-23, 0x1.e107c5f1f804bp-27,
    -0x1.cdb81e2f317b4p-31, 0x1.a686b23a5bbe6p-36, 0x1.2b3eddac434c4p-38, -0x1.4a38614a1b53fp-40,
    0x1.c432393ad8421p-43, -0x1.07e92901f903ap-45, 0x1.16519c7bfef8bp-48, -0x1.028781c8b1853p-51,
    0x1.e78aac7d0483fp-55, -0x1.30fe03e6dd99fp-57, 0x1.f6d9887ece41ep-61, 0x1.4p+4, 0x1p+4, 0x0p+0,
    0x1.8ebe783a8403p-4, -0x1.7ac6e220f51fap-9, 0x1.0ca887b2102dp-13, -0x1.a53f27e6b566cp-18,
    0x1.589e4593b4d46p-22, -0x1.1fd313ca36769p-26, 0x1.e536f372a408dp-31, -0x1.9990e7fa7f735p-35,
    0x1.57ea113eea24dp-39, -0x1.1d449b533650cp-43, 0x1.cf2bb5dcaae86p-48, -0x1.6a3a2b0eacfdep-52,
    0x1.0a558d05ade37p-56, -0x1.6e9139e0ea8d1p-61, 0x1.7e586569f4eb6p-66, 0x1.50ce3b7c0f5b7p-70,
    -0x1.a87e72f39398cp-73, 0x0p+0};
// clang-format on
