@echo off
rem Shared by the scripts beside it. Brings .venv-%1 up to date, as environment.py describes.
setlocal
set "check=import sys; sys.exit(sys.version_info[0] * 100 + sys.version_info[1] in range(311))"
for %%P in ("%~dp0..\.venv-%1\Scripts\python.exe" "%PYTHON%" py python) do (
    call %%P -c "%check%" >nul 2>nul
    if not errorlevel 1 (
        set "found=%%~P"
        goto found
    )
)
echo mewc needs Python 3.11 or later. Install it, or name it in PYTHON. 1>&2
exit /b 1
:found
"%found%" "%~dp0environment.py" %1
