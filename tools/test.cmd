@echo off
rem Runs the tests. Arguments go to pytest.
setlocal
call "%~dp0environment.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
".venv-dev\Scripts\python.exe" -P -m pytest --numprocesses auto --dist worksteal %*
