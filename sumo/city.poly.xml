<?xml version="1.0" encoding="UTF-8"?>
<!-- Two buildings on each block, with an alley between them, set back 8 to 14 m from the streets. -->
<additional>
    <poly id="A0a" type="building" color="gray" fill="1" shape="63,60 139,60 139,92 63,92 63,60"><param key="height" value="21"/></poly>
    <poly id="A0b" type="building" color="gray" fill="1" shape="59,98 142,98 142,142 59,142 59,98"><param key="height" value="12"/></poly>
    <poly id="A1a" type="building" color="gray" fill="1" shape="61,160 85,160 85,236 61,236 61,160"><param key="height" value="30"/></poly>
    <poly id="A1b" type="building" color="gray" fill="1" shape="91,158 138,158 138,241 91,241 91,158"><param key="height" value="24"/></poly>
    <poly id="A2a" type="building" color="gray" fill="1" shape="64,260 141,260 141,302 64,302 64,260"><param key="height" value="30"/></poly>
    <poly id="A2b" type="building" color="gray" fill="1" shape="58,308 140,308 140,340 58,340 58,308"><param key="height" value="15"/></poly>
    <poly id="A3a" type="building" color="gray" fill="1" shape="64,364 85,364 85,440 64,440 64,364"><param key="height" value="30"/></poly>
    <poly id="A3b" type="building" color="gray" fill="1" shape="91,360 137,360 137,441 91,441 91,360"><param key="height" value="15"/></poly>
    <poly id="B0a" type="building" color="gray" fill="1" shape="160,64 194,64 194,137 160,137 160,64"><param key="height" value="30"/></poly>
    <poly id="B0b" type="building" color="gray" fill="1" shape="200,64 237,64 237,140 200,140 200,64"><param key="height" value="12"/></poly>
    <poly id="B1a" type="building" color="gray" fill="1" shape="161,160 238,160 238,204 161,204 161,160"><param key="height" value="15"/></poly>
    <poly id="B1b" type="building" color="gray" fill="1" shape="159,210 241,210 241,237 159,237 159,210"><param key="height" value="21"/></poly>
    <poly id="B2a" type="building" color="gray" fill="1" shape="158,264 193,264 193,338 158,338 158,264"><param key="height" value="30"/></poly>
    <poly id="B2b" type="building" color="gray" fill="1" shape="199,260 236,260 236,342 199,342 199,260"><param key="height" value="18"/></poly>
    <poly id="B3a" type="building" color="gray" fill="1" shape="164,363 236,363 236,403 164,403 164,363"><param key="height" value="24"/></poly>
    <poly id="B3b" type="building" color="gray" fill="1" shape="159,409 239,409 239,440 159,440 159,409"><param key="height" value="21"/></poly>
    <poly id="C0a" type="building" color="gray" fill="1" shape="261,60 341,60 341,104 261,104 261,60"><param key="height" value="15"/></poly>
    <poly id="C0b" type="building" color="gray" fill="1" shape="260,110 340,110 340,139 260,139 260,110"><param key="height" value="30"/></poly>
    <poly id="C1a" type="building" color="gray" fill="1" shape="258,161 286,161 286,237 258,237 258,161"><param key="height" value="18"/></poly>
    <poly id="C1b" type="building" color="gray" fill="1" shape="292,162 342,162 342,238 292,238 292,162"><param key="height" value="27"/></poly>
    <poly id="C2a" type="building" color="gray" fill="1" shape="259,263 337,263 337,300 259,300 259,263"><param key="height" value="15"/></poly>
    <poly id="C2b" type="building" color="gray" fill="1" shape="258,306 339,306 339,340 258,340 258,306"><param key="height" value="15"/></poly>
    <poly id="C3a" type="building" color="gray" fill="1" shape="263,360 305,360 305,441 263,441 263,360"><param key="height" value="18"/></poly>
    <poly id="C3b" type="building" color="gray" fill="1" shape="311,361 339,361 339,437 311,437 311,361"><param key="height" value="24"/></poly>
    <poly id="D0a" type="building" color="gray" fill="1" shape="363,59 395,59 395,140 363,140 363,59"><param key="height" value="12"/></poly>
    <poly id="D0b" type="building" color="gray" fill="1" shape="401,64 438,64 438,142 401,142 401,64"><param key="height" value="27"/></poly>
    <poly id="D1a" type="building" color="gray" fill="1" shape="362,160 438,160 438,192 362,192 362,160"><param key="height" value="30"/></poly>
    <poly id="D1b" type="building" color="gray" fill="1" shape="359,198 442,198 442,236 359,236 359,198"><param key="height" value="18"/></poly>
    <poly id="D2a" type="building" color="gray" fill="1" shape="360,258 390,258 390,342 360,342 360,258"><param key="height" value="18"/></poly>
    <poly id="D2b" type="building" color="gray" fill="1" shape="396,263 439,263 439,342 396,342 396,263"><param key="height" value="18"/></poly>
    <poly id="D3a" type="building" color="gray" fill="1" shape="358,363 440,363 440,408 358,408 358,363"><param key="height" value="18"/></poly>
    <poly id="D3b" type="building" color="gray" fill="1" shape="360,414 441,414 441,440 360,440 360,414"><param key="height" value="30"/></poly>
</additional>
