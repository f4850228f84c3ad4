@echo off
rem Runs `mew` from this checkout.
call "%~dp0environment.cmd" mew
if errorlevel 1 exit /b 1
"%~dp0..\.venv-mew\Scripts\python.exe" -P -m mewc %*
